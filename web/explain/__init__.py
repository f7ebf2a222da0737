"""What the page says about a pair, a contact or a cast."""
