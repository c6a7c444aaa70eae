"""Files in, papers out: one small reader for each format. Nothing here needs Django."""
