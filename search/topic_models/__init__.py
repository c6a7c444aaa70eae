"""Training topic models on an index, storing them, and judging them."""
