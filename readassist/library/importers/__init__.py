"""Readers of the formats that articles come in. Each turns a file into drafts.

To add a format, write its reader and list it in `files.py`.
"""
