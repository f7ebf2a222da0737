"""Files that the user brings: which of them open, and how they join the scene."""
