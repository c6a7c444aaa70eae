"""What the browser reports, how much it may, and whether it all arrived."""
