"""Where a word sits in WordNet: its first sense's neighbours, and how much else depends on it."""

import re
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import NamedTuple

from predictors.wordnet import database

# WordNet's lexicographer files: animal, body, food and plant; then artifact, object and substance.
_LIVING_FILES = frozenset({5, 8, 13, 20})
_CONCRETE_FILES = _LIVING_FILES | {6, 17, 27}
_WORD = re.compile("[a-z]+")


class Place(NamedTuple):
    """One sense in the network. `depth` counts the ever more general nouns above a noun."""

    synonyms: tuple[str, ...] = ()
    links: int = 0
    hyponyms: int = 0
    has_antonym: bool = False
    depth: int = 0
    concrete: bool = False
    living: bool = False


def first_sense(lemma: str, pos: str) -> Place:
    """Find the commonest sense as this part of speech or else another; empty if unknown."""
    tags = database.usage().get(lemma)
    if not tags:
        return Place()
    tag = pos if pos in tags else next(iter(tags))
    offset = _first_offsets(tag)[lemma.replace(" ", "_")]
    file, words, pointers = _synset(tag, offset)
    symbols = [symbol for symbol, _ in pointers]
    return Place(
        synonyms=words,
        links=len(symbols),
        hyponyms=symbols.count("~"),
        has_antonym="!" in symbols,
        depth=_depth(offset) if tag == "NOUN" else 0,
        concrete=file in _CONCRETE_FILES,
        living=file in _LIVING_FILES,
    )


@cache
def gloss_counts() -> Counter[str]:
    """Count how often each word is used to define or illustrate others."""
    counts: Counter[str] = Counter()
    for suffix in database.FILE_SUFFIXES.values():
        glosses = (line.partition("|")[2].lower() for line in database.lines(f"data.{suffix}"))
        counts.update(chain.from_iterable(map(_WORD.findall, glosses)))
    return counts


@cache
def phrase_counts() -> Counter[str]:
    """Count the WordNet phrases that each word is part of."""
    return Counter(word for lemma in database.usage() if " " in lemma for word in lemma.split())


class _Table:
    """Pairs that come in the order of their keys, in far less memory than a dictionary."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._bytes, self._starts = bytearray(), array("I", [0])
        for key, value in pairs:
            self._bytes += f"{key} {value}".encode()
            self._starts.append(len(self._bytes))

    def __getitem__(self, key: str) -> str:
        prefix = bytearray(f"{key} ".encode())
        row = self._row(bisect_left(range(len(self._starts) - 2), prefix, key=self._row))
        if not row.startswith(prefix):
            raise KeyError(key)
        return row[len(prefix) :].decode()

    def _row(self, number: int) -> bytearray:
        return self._bytes[self._starts[number] : self._starts[number + 1]]


@cache
def _first_offsets(pos: str) -> _Table:
    rows = (line.split() for line in database.lines(f"index.{database.FILE_SUFFIXES[pos]}"))
    # A row ends with one offset for each of its senses, commonest first.
    return _Table((row[0], row[-int(row[2])]) for row in rows)


@cache
def _unparsed_synsets(pos: str) -> _Table:
    lines = database.lines(f"data.{database.FILE_SUFFIXES[pos]}")
    return _Table((line[:8], line[9:].partition("|")[0]) for line in lines)


def _synset(pos: str, offset: str) -> tuple[int, tuple[str, ...], list[tuple[str, str]]]:
    """The lexicographer file, the words, and each pointer's symbol and target."""
    file, _, word_count, *fields = _unparsed_synsets(pos)[offset].split()
    end = 2 * int(word_count, 16)
    words = tuple(word.partition("(")[0].lower() for word in fields[:end:2])
    pointers = fields[end + 1 : end + 1 + 4 * int(fields[end])]
    return int(file), words, list(zip(pointers[::4], pointers[1::4], strict=True))


@cache
def _depth(noun_offset: str) -> int:
    _, _, pointers = _synset("NOUN", noun_offset)
    parents = [target for symbol, target in pointers if symbol in {"@", "@i"}]
    return 1 + _depth(parents[0]) if parents else 0
