"""Points in, clean convex parts out."""
