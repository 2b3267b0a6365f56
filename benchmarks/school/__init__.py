"""A whole school on one machine."""
