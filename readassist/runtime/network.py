"""Settings for who can reach the site."""

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
