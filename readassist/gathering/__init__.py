"""Articles that the site fetches for itself: followed feeds and the Wikinews archive."""
