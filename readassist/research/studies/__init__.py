"""Randomised comparisons of models and highlights."""
