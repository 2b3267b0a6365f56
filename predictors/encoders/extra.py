"""A clear message for a missing `neural` extra."""

from collections.abc import Iterator
from contextlib import contextmanager

from predictors.errors import EncoderUnavailable


@contextmanager
def needing_torch(kind: str, instead: str = "words") -> Iterator[None]:
    """Put it around the import of a module that imports torch."""
    try:
        yield
    except ImportError as error:
        raise EncoderUnavailable(
            f"The {kind} model needs torch, transformers and accelerate ({error}). Install them "
            f'with `pip install ".[neural]"` in the checkout, or use the {instead} model.'
        ) from error
