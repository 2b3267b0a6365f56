"""WordNet as a network: a lemma's senses, their synsets, and the synsets that those point to."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from predictors.wordnet import database

ID_LETTERS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_PEOPLE_FILE = "18"
# The sentence frames in which a noun phrase follows the verb, such as "Somebody ----s something".
OBJECT_FRAMES = frozenset({5, 8, 9, 10, 11, 14, 15, 16, 17, 18, 19, 20, 21, 24, 25, 30, 31})
_FIRST_EXAMPLE = re.compile(r'[;:,]\s*(?:e\.g\.,? )?"|(?<=\)) "')
_POINTER = re.compile(r" (\d{8}) ([nvasr]) ")
_USAGE = re.compile(r" ;u (\d{8}) n ")
_QUOTED = re.compile(r'"([^"]+)(?:"|$)')
_TYPEWRITER_QUOTES = re.compile(r"`(.+?)'(?!\w)")
_TAGS = {letter: pos for pos, letter in ID_LETTERS.items()}


class Synset(NamedTuple):
    """`words` keep their capitals. `is_person` means one person, real or not, and no occupation.

    `frames` are a verb's sentence patterns, and `related` has the id of each synset it points to.
    `usages` are those among them that label it, such as slang. `field` numbers its broad class,
    such as foods or verbs of motion.
    """

    pos: str
    offset: int
    words: tuple[str, ...]
    definition: str
    examples: tuple[str, ...]
    is_person: bool
    frames: frozenset[int]
    related: tuple[str, ...]
    usages: tuple[str, ...]
    field: int

    @property
    def takes_object(self) -> bool:
        return not OBJECT_FRAMES.isdisjoint(self.frames)

    @property
    def id(self) -> str:
        """As the Open Multilingual Wordnet writes it: `02084071-n`."""
        return f"{self.offset:08}-{ID_LETTERS[self.pos]}"


def all_synsets() -> Iterator[Synset]:
    for pos, suffix in database.FILE_SUFFIXES.items():
        for line in database.lines(f"data.{suffix}"):
            yield parse_synset(line, pos)


def split_gloss(gloss: str) -> tuple[str, tuple[str, ...]]:
    """Split a gloss into its definition and the quoted examples that follow it."""
    if "`" in gloss:
        gloss = _TYPEWRITER_QUOTES.sub(r"‘\1’", gloss)
    first = _FIRST_EXAMPLE.search(gloss) if '"' in gloss else None
    if first is None:
        return gloss.strip("; "), ()
    examples = (example.strip("; ") for example in _QUOTED.findall(gloss, first.start()))
    return gloss[: first.start()].strip("; "), tuple(filter(None, examples))


def parse_synset(line: str, pos: str) -> Synset:
    head, _, gloss = line.partition(" | ")
    offset, file, _, count, *fields = head.split()
    # An adjective may end in a mark of its position, as in `galore(ip)`.
    words = [word.partition("(")[0].replace("_", " ") for word in fields[: 2 * int(count, 16) : 2]]
    return Synset(
        pos,
        int(offset),
        tuple(words),
        *split_gloss(gloss),
        is_person=file == _PEOPLE_FILE and "@i" in fields,
        frames=frozenset(_frames(head) if pos == "VERB" else ()),
        related=tuple(f"{to}-{letter.replace('s', 'a')}" for to, letter in _POINTER.findall(head)),
        usages=tuple(f"{to}-n" for to in _USAGE.findall(head)),
        field=int(file),
    )


def _frames(head: str) -> list[int]:
    return [int(number) for number in re.findall(r"\+ (\d\d) ", head)]


@lru_cache(maxsize=1 << 16)
def synset(synset_id: str) -> Synset:
    offset, _, letter = synset_id.partition("-")
    return parse_synset(_lines(_TAGS[letter])[offset], _TAGS[letter])


def senses_of(lemma: str, pos: str) -> list[database.Sense]:
    """List a lemma's senses, commonest first. The lemma is in lower case, with spaces."""
    found = (database.parse_sense(line) for line in _sense_lines().get(lemma.replace(" ", "_"), ()))
    return sorted((sense for sense in found if sense.pos == pos), key=lambda sense: sense.number)


def synset_id(sense: database.Sense) -> str:
    return f"{sense.offset:08}-{ID_LETTERS[sense.pos]}"


@cache
def _lines(pos: str) -> Mapping[str, str]:
    return {line[:8]: line for line in database.lines(f"data.{database.FILE_SUFFIXES[pos]}")}


@cache
def _sense_lines() -> Mapping[str, list[str]]:
    lines = defaultdict(list)
    for line in database.lines("index.sense"):
        lines[line.partition("%")[0]].append(line)
    return dict(lines)


def meanings(lemma: str, pos: str) -> list[Synset]:
    """List a lemma's synsets, commonest first."""
    return [synset(synset_id(sense)) for sense in senses_of(lemma, pos)]
