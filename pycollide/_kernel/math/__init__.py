"""Numbers, vectors, boxes and maps, and ways to order them."""
