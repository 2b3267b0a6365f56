"""Articles, who may see them, and their importers."""
