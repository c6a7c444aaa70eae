"""What needs no study: planning a sample size, and comparing systems on data from elsewhere."""
