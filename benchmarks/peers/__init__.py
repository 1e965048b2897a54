"""What asknext is measured against. Nothing here imports asknext."""
