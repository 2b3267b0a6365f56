"""Word-difficulty models for learners of English. Usable without the site."""
