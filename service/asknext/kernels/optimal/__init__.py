"""The tree of least cost on training rows, by branch and bound over sets of rows."""
