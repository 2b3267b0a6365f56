"""The reader page, the log, and the learner state made from it."""
