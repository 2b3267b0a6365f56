"""Model versions, and the difficulty of each token under each."""
