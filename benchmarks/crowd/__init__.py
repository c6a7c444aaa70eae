"""Scripted people who use a real server over HTTP, on loopback."""
