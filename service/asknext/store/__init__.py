"""The SQL registry, on SQLite or PostgreSQL."""
