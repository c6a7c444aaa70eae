"""Locks, and the plain SQL of the busiest requests."""
