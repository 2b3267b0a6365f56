class InputError(ValueError):
    """Something the user supplied is wrong. The message names the cause and the remedy."""
