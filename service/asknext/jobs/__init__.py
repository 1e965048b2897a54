"""Background work that survives a crash: builds and large uploads."""
