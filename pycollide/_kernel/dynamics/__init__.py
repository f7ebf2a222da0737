"""A step, and all that a world remembers between steps."""
