"""The errors that the library raises for its user to act on."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Something the user supplied is wrong. The message names the cause and the remedy."""


class EncoderUnavailable(InputError):
    """The neural extra is not installed, or a pretrained model's weights cannot be had."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put the place before the message of any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
