"""A study's data as files for other programs. Start at `files.Export`."""
