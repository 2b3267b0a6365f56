from collections.abc import Sequence
from typing import NamedTuple, Protocol

from predictors.arrays import Floats
from predictors.learning.tasks import Writable
from predictors.text.document import Span


class Target(NamedTuple):
    """`genre` is the name of CompLex's corpus, and empty for any other text."""

    span: Span
    genre: str = ""

    @property
    def is_phrase(self) -> bool:
        return len(self.span.text.split()) > 1


class Rated(NamedTuple):
    target: Target
    score: float


class ComplexityModel(Writable, Protocol):
    def scores(self, targets: Sequence[Target]) -> Floats:
        """One for each, from 0 to 1."""
