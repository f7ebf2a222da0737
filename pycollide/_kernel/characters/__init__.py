"""Moving a character through a world."""
