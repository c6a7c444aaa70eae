"""Statistics on the tidy table. Nothing here imports Django; start at `analyse.analyse`."""
