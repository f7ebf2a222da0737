"""Questions about shapes as wholes, in which no seam between their pieces shows."""
