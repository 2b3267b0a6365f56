"""What a kind of model provides. Everything else, from the personal step to storage, is shared."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from predictors.arrays import Floats
from predictors.errors import InputError
from predictors.lookup.examples import Examples
from predictors.text.document import Document

Progress = Callable[[str], None]


class EncoderUnavailable(InputError):
    """The neural extra is not installed, or the encoder's weights cannot be had."""


class Scorer(Protocol):
    def logits(self, documents: Sequence[Document]) -> Floats:
        """A difficulty logit for each token, the documents laid end to end."""

    def write(self, folder: Path) -> None:
        """Add its weights to a folder, as files with no subfolder."""


class Fit(NamedTuple):
    """`unseen_logits` has, for each training token, a logit that its labels had no part in."""

    scorer: Scorer
    unseen_logits: Floats
    parameters: dict[str, Any]


class Options(NamedTuple):
    encoder: str | None
    progress: Progress


# Takes the examples and, for each, a fixed offset: the logit due to its learner and to a highlight.
Trainer = Callable[[Examples, Floats], Fit]


class Kind(NamedTuple):
    """`prepare` fetches what training needs, so that it fails before the long work starts."""

    prepare: Callable[[Options], Trainer]
    read: Callable[[Path], Scorer]
    personal: bool = True
