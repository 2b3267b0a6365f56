"""What a class's readings add up to."""
