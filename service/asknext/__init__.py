"""Decision trees of least expected cost, served one feature at a time."""
