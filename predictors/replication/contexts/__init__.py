"""Supportive contexts, after Kapelner et al. (2018) and Nam et al. (2024)."""
