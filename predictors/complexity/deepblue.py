"""The `deepblue` model: a fine-tuned encoder, after DeepBlueAI's system for SemEval-2021 task 1.

This holds all that needs no torch: the settings, and Wei and Zou's (2019) four ways to vary a
training sentence. None of those touches the target.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from predictors.ml import Kind, needing_torch
from predictors.ml.settings import Schedule, require, require_not_negative, require_positive
from predictors.text import Span, Token
from predictors.wordnet import taxonomy

CHANGED_SHARE = 0.1
# The words of the context, with None where the target stands.
Words = list[str | None]


@dataclass(frozen=True)
class DeepBlueSettings(Schedule):
    """docs/models/complexity.md explains each."""

    last_layers: int = 3
    dropout: float = 0.1
    sample_dropout: float = 0.2
    samples: int = 5
    reach: int = 8
    augmentations: int = 0
    frozen_embeddings: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        require_positive(self, "last_layers", "samples")
        for name in ("dropout", "sample_dropout"):
            require(0 <= getattr(self, name) < 1, f"{name} must be from 0 to below 1")
        require_not_negative(self, "reach")
        require(0 <= self.augmentations <= 16, "augmentations must be from 0 to 16")


def varied(span: Span, operation: str, random: Random) -> str:
    """Return the span's text after applying one of `OPERATIONS` to a tenth of its words."""
    before, after = span.document.tokens[: span.start], span.document.tokens[span.end :]
    words: Words = [*(token.text for token in before), None, *(token.text for token in after)]
    synonyms = {token.text: found for token in (*before, *after) if (found := _synonyms(token))}
    for _ in range(max(1, round(CHANGED_SHARE * len(words)))):
        OPERATIONS[operation](words, synonyms, random)
    return " ".join(span.text if word is None else word for word in words)


def _synonyms(token: Token) -> list[str]:
    if not token.content or token.is_name:
        return []
    listed = taxonomy.first_sense(token.lemma, token.pos).synonyms
    return [word.replace("_", " ") for word in listed if word != token.lemma]


def _replace(words: Words, synonyms: dict[str, list[str]], random: Random) -> None:
    if places := [place for place, word in enumerate(words) if word in synonyms]:
        place = random.choice(places)
        words[place] = random.choice(synonyms[str(words[place])])


def _insert(words: Words, synonyms: dict[str, list[str]], random: Random) -> None:
    if synonyms:
        synonym = random.choice(random.choice(list(synonyms.values())))
        words.insert(random.randint(0, len(words)), synonym)


def _swap(words: Words, synonyms: dict[str, list[str]], random: Random) -> None:
    if len(places := _context(words)) > 1:
        first, second = random.sample(places, 2)
        words[first], words[second] = words[second], words[first]


def _delete(words: Words, synonyms: dict[str, list[str]], random: Random) -> None:
    if places := _context(words):
        del words[random.choice(places)]


def _context(words: Sequence[str | None]) -> list[int]:
    return [place for place, word in enumerate(words) if word is not None]


OPERATIONS: dict[str, Callable[[Words, dict[str, list[str]], Random], None]] = {
    "replace": _replace,
    "insert": _insert,
    "swap": _swap,
    "delete": _delete,
}


def _network() -> Any:
    with needing_torch("deepblue", instead="light"):
        from predictors.complexity.deepblue_network import DeepBlue
    return DeepBlue


KIND = Kind.of(
    DeepBlueSettings,
    lambda *given: _network().trained(*given),
    lambda folder: _network().read(folder),
)
