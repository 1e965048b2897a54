"""The processes of a running service: how they are prepared, started and stopped."""
