"""Simulated participants, who go through the same code as real ones on a clock of their own."""
