"""The report: `contents` gathers it, `document` writes it, and `builds` caches it."""
