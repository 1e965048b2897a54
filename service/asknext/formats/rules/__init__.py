"""Diagnostic and decision tables: from a dataset's cells to the problem's `rows`, and on to `core`.

A checked problem holds its `rows` as they were written. Every later use reads them again by the
rules of `tables.cells` and `tables.ranges`, so a cell that those accept must keep its meaning.
"""
