"""A participant's run from consent to its end, and what researchers may do to it."""
