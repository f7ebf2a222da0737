"""Questions about what is at a place, along a path or in sight."""
