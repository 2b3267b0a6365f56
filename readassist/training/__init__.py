"""Retraining on the log, and promotion of the result."""
