"""One step of motion."""
