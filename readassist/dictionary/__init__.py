"""The offline dictionary: entries in Postgres, and what a click on a word explains."""
