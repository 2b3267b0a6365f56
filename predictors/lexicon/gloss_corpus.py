"""WordNet's definitions and examples as a small open corpus, for n-grams and collocations."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import count

import numpy as np

from predictors import wordnet
from predictors.arrays import Integers

_WORD = re.compile("[a-z]+")
_ENDING = re.compile(r"(?<=...)(?:ies|ied|ing|ed|es|ly|[sey])$")
_WORD_OR_BREAK = re.compile(r"[a-z]+|[;\n]")
_LONGEST_GRAM = 5
_MOST_GLOSSES = 500


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """Strip a word's ending. It is crude, but gives the same for most of a word's forms."""
    return _ENDING.sub("", word.lower())


def stems(text: str) -> list[str]:
    return [stem(word) for word in _WORD.findall(text.lower())]


class GlossCorpus:
    def __init__(self, glosses: Sequence[str]) -> None:
        numbers: dict[str, int] = defaultdict(count().__next__)
        padding = "\n" * _LONGEST_GRAM
        words = _WORD_OR_BREAK.findall(padding + "\n".join(glosses).lower() + padding)
        by_word = {word: numbers[stem(word)] for word in dict.fromkeys(words)}
        self._numbers, self._stems = dict(numbers), list(numbers)
        self._text = np.fromiter(map(by_word.__getitem__, words), np.int32, len(words))
        self._places = np.argsort(self._text, kind="stable").astype(np.int32)
        self._counts = np.bincount(self._text)
        self._ends = np.cumsum(self._counts)
        self._breaks = self._find("\n")

    def count(self, gram: Sequence[str | None]) -> int:
        """Count a run of up to five stems. None is a blank that any word fills."""
        fixed = [(at, word) for at, word in enumerate(gram) if word is not None]
        at, rarest = min(fixed, key=lambda each: len(self._find(each[1])))
        starts = self._find(rarest) - at
        for at, word in fixed:
            starts = starts[self._text[starts + at] == self._numbers.get(word, -1)]
        return len(starts)

    def collocates(self, word: str, most: int) -> list[str]:
        """List stems that share a gloss with this one more than by chance, strongest first."""
        after = np.unique(np.searchsorted(self._breaks, self._find(word)))[:_MOST_GLOSSES]
        if not len(after):
            return []
        glosses = [self._text[self._breaks[end - 1] + 1 : self._breaks[end]] for end in after]
        found, together = np.unique(np.concatenate(glosses), return_counts=True)
        lift = np.log(together / together.sum() * len(self._text) / self._counts[found])
        best = np.argsort(-together * (lift - 1), kind="stable")[: int((lift > 1).sum())]
        strong = (self._stems[number] for number in found[best])
        return [each for each in strong if each != word and each.isalpha()][:most]

    def _find(self, word: str) -> Integers:
        if (number := self._numbers.get(word)) is None:
            return self._places[:0]
        return self._places[self._ends[number] - self._counts[number] : self._ends[number]]


@cache
def gloss_corpus() -> GlossCorpus:
    """Load the corpus, in which each gloss follows the first word that it defines."""
    files = (wordnet.lines(f"data.{suffix}") for suffix in wordnet.FILE_SUFFIXES.values())
    parts = (line.partition("|") for lines in files for line in lines)
    return GlossCorpus([f"{head.split(maxsplit=5)[4]};{gloss}" for head, _, gloss in parts])
