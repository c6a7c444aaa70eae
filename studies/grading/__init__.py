"""Blind grading of participants' answers."""
