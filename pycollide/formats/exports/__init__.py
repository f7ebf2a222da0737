"""Hitboxes out, for other engines. Each format is a module with a `write` function."""
