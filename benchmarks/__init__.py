"""Benchmarks that run asknext beside its peers: `python -m benchmarks --help`."""
