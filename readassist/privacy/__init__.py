"""A person's own data: downloading it, and erasing it."""
