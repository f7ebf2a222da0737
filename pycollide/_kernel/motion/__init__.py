"""Bodies: their contacts, their motion and the questions asked of them."""
