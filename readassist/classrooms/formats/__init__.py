"""The files that teachers bring and take away."""
