"""How pleasant a word is, from the lexicon of VADER (Hutto and Gilbert 2014; MIT licence)."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files


def valence(*spellings: str) -> float:
    """From -4 to 4, for the first spelling that is listed, and otherwise 0."""
    table = _valences()
    return next((table[each] for each in map(str.lower, spellings) if each in table), 0.0)


@cache
def _valences() -> Mapping[str, float]:
    text = files("vaderSentiment").joinpath("vader_lexicon.txt").read_text(encoding="utf-8")
    rows = (line.split("\t") for line in text.splitlines())
    return {word: float(mean) for word, mean, *_ in rows}
