"""The columns of bodies, and what a world remembers from one frame to the next."""
