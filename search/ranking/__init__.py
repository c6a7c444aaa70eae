"""From a query and ticks to scored papers: NumPy over the index's arrays, and no Django."""
