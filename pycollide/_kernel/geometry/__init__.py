"""Questions about convex pieces, and about shapes made of them."""
