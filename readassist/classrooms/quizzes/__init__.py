"""Gap-fill tests from a class's hard words."""
