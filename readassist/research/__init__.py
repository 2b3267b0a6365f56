"""Exports of the log, and studies."""
