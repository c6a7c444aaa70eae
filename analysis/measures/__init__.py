"""What is measured, and how. `catalogue` names each measure; `scores` computes them all."""
