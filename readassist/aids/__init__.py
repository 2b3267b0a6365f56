"""What is worked out ahead for each article: difficulty, the right senses, and examples."""
