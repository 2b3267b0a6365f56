"""Gap-fills: hiding a word, and judging what was typed for it."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from fsrs import Rating

from readassist.dictionary.spelling import fold

_NEARLY = 0.8


class Gap(NamedTuple):
    """A sentence, with a first character and an end for each piece of its word."""

    text: str
    marks: Sequence[int]

    @property
    def places(self) -> list[tuple[int, int]]:
        return list(zip(self.marks[::2], self.marks[1::2], strict=True))

    @property
    def answer(self) -> str:
        return " ".join(self.text[start:end] for start, end in self.places)


def alone(word: str) -> Gap:
    return Gap(word, [0, len(word)])


def find_gap(text: str, form: str) -> Gap | None:
    """Find where `form` stands in a sentence: as it is, split in two, or with an ending."""
    words = [re.escape(word) for word in form.split()]
    patterns = [f"({re.escape(form)})", rf"({re.escape(form.rstrip('ey'))}\w{{1,4}})"]
    if len(words) == 2:
        patterns.insert(1, rf"({words[0]})\b.{{1,60}}?\b({words[1]})")
    for pattern in patterns:
        if match := re.search(rf"(?<!\w){pattern}(?!\w)", text, re.I | re.S):
            return Gap(text, [at for n in range(len(match.groups())) for at in match.span(n + 1)])
    return None


def hint(answer: str, *, helped: bool) -> str:
    """Show the first letter of each word, or its first half, and underscores for the rest."""

    def partly(word: re.Match[str]) -> str:
        length = len(word[0])
        shown = max(length // 2, min(2, length - 1)) if helped else int(length > 2)
        return word[0][:shown] + "_" * (length - shown)

    return re.sub(r"\w+", partly, answer)


def without(text: str, *words: str) -> str:
    """Blank the answer out of a clue, so that it is not given away."""
    listed = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{listed})(?:s|es|d|ed|ing)?(?!\w)", "…", text, flags=re.I)


def is_right(typed: str, answer: str, lemma: str, *, helped: bool) -> bool:
    """Judge an answer. The plain form is right too, and so are the letters the hint left out."""
    completed = hint(answer, helped=helped).partition("_")[0] + typed.strip()
    return not {_plain(answer), _plain(lemma)}.isdisjoint({_plain(typed), _plain(completed)})


def rate(typed: str, answer: str, lemma: str, *, helped: bool) -> Rating:
    if is_right(typed, answer, lemma, helped=helped):
        return Rating.Hard if helped else Rating.Good
    likeness = max(SequenceMatcher(None, _plain(typed), _plain(x)).ratio() for x in (answer, lemma))
    return Rating.Hard if likeness >= _NEARLY else Rating.Again


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))
