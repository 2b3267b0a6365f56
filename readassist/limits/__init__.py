"""How often people may do things, and how much they may send."""
