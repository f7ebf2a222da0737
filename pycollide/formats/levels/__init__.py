"""What the level editors share: linked files, the caller's choices, and art."""
