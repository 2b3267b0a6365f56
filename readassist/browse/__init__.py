"""What to read next: the library page, search, recommendations and pasted texts."""
