"""All that is worked out for an article: look-up scores, senses, examples and its level."""
