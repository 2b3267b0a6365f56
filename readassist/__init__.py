"""The ReadAssist site."""
