"""A whole world: its settings, and saving and restoring it."""
