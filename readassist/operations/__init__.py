"""What an operator sees of a running site: its health and its metrics."""
