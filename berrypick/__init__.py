"""Berrypick: user studies of search systems."""
