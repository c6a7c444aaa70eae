"""Long work: its progress, its errors, and the Job row that lets a worker run it."""
