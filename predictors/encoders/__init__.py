"""Pretrained encoders. Every module here but `extra` imports torch."""
