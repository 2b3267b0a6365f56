from django.core.management import CommandError


class StartupError(CommandError):
    """A part of the site cannot start. The message names the cause and the remedy."""
