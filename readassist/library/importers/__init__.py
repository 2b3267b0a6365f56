"""Readers of the formats that articles come in. Each turns a file into drafts."""
