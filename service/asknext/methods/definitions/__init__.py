"""Searches over the states of a definition."""
