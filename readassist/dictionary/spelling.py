"""Spellings that count as the same word, and the plain forms that an inflected word may have."""

import unicodedata
from collections.abc import Iterator

_MARKS = str.maketrans({"’": "'", "‘": "'", "ʼ": "'", "-": " ", "‐": " ", "‑": " "})
_SHORTEST_STEM = 3
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"))
_ENDINGS = {
    "NOUN": (*_PLURALS, ("men", "man")),
    "VERB": (*_PLURALS, ("ed", ""), ("ed", "e"), ("ied", "y"), ("ing", ""), ("ing", "e")),
    "ADJ": (("er", ""), ("er", "e"), ("ier", "y"), ("est", ""), ("est", "e"), ("iest", "y")),
}


def fold(text: str) -> str:
    """Lower the case, drop accents, straighten apostrophes and turn hyphens into spaces."""
    if text.isascii():
        return text.lower().replace("-", " ")
    letters = unicodedata.normalize("NFD", text.lower().translate(_MARKS))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def key_of(folded: str) -> str:
    """Return an entry's index key: `ceasefire`, `cease-fire` and `cease fire` share one."""
    return folded.replace(" ", "")


def stems(folded: str) -> Iterator[tuple[str, str]]:
    """Yield each plain form and part of speech that a regular ending could hide, word or not."""
    for pos, endings in _ENDINGS.items():
        for ending, replacement in endings:
            stem = folded.removesuffix(ending) + replacement
            if folded.endswith(ending) and len(stem) >= _SHORTEST_STEM and not _is_root(folded):
                yield stem, pos


def _is_root(folded: str) -> bool:
    # `seed` is no form of `see`, nor `discuss` of `discus`.
    return folded.endswith("ss") or (folded.endswith("eed") and len(folded) == len("seed"))
