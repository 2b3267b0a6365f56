from predictors.errors import InputError


class BackupError(InputError):
    """A backup cannot be made or restored. The message names the cause and the remedy."""
