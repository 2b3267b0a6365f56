"""What is known about words out of context."""
