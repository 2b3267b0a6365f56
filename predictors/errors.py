class InputError(ValueError):
    """Something the user supplied is wrong. The message names the cause and the remedy."""


class EncoderUnavailable(InputError):
    """The neural extra is not installed, or a pretrained model's weights cannot be had."""
