"""Learners and searches over rows."""
