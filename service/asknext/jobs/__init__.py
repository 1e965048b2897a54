"""Background work that survives a crash: builds, evaluations and large uploads."""
