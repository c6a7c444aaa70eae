"""Figures of results. Each function returns a `plot.Plot`, which saves itself as SVG or PDF."""
