"""The loops that turn outlines and pixels into convex pieces."""
