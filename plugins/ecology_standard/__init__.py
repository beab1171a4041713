"""The standard ecology."""
