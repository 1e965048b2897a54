"""Everything that crosses a boundary: request schemas, table files and stored versions."""
