"""Finding the boxes that touch."""
