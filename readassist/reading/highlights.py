"""Which words to highlight, and which of those to withhold."""

import hashlib
from collections.abc import Iterable, Sequence

from predictors.text import Document

WORDS_PER_HIGHLIGHT = 12
WITHHOLDING_RATE = 0.2


def eligible_tokens(
    document: Document, probabilities: Sequence[float], threshold: float
) -> list[int]:
    """The likeliest look-ups over the threshold: first occurrences, no names, and few."""
    first_of_lemma: dict[str, int] = {}
    for index, token in enumerate(document.tokens):
        if token.content and not token.is_name:
            first_of_lemma.setdefault(token.lemma.lower(), index)
    likely = [index for index in first_of_lemma.values() if probabilities[index] >= threshold]
    likely.sort(key=lambda index: -probabilities[index])
    budget = sum(token.is_word for token in document.tokens) // WORDS_PER_HIGHLIGHT
    return sorted(likely[:budget])


def shown_tokens(eligible: Iterable[int], seed: str, rate: float = WITHHOLDING_RATE) -> list[int]:
    """Withhold a random share, so that training can tell hard words from highlighted ones.

    Each token has its own draw, which does not depend on what else is eligible.
    """
    return [index for index in eligible if _draw(f"{seed}:{index}") >= rate]


def _draw(key: str) -> float:
    return int.from_bytes(hashlib.blake2b(key.encode(), digest_size=8).digest()) / 2**64
