"""The one client for a language model, whether it runs here or on a server."""
