from collections.abc import Sequence
from typing import NamedTuple, Protocol

from predictors.arrays import Floats
from predictors.learning.tasks import Writable
from predictors.text.document import Span


class Meaning(NamedTuple):
    """`uses` counts it in a tagged corpus. `synset` is WordNet's id, or empty for other sources."""

    words: tuple[str, ...]
    definition: str
    examples: tuple[str, ...]
    uses: int
    synset: str


class Question(NamedTuple):
    """`meanings` are the lemma's, commonest first, and there is at least one."""

    span: Span
    lemma: str
    meanings: tuple[Meaning, ...]


class Answered(NamedTuple):
    """`right` holds positions among the question's meanings."""

    question: Question
    right: frozenset[int]


class SenseModel(Writable, Protocol):
    def chances(self, questions: Sequence[Question]) -> list[Floats]:
        """For each question, each meaning's probability. Ask all of a document's together."""
