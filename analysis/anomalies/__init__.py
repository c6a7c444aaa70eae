"""Signs that a run deserves a second look. A flag excludes nobody; start at `flags`."""
