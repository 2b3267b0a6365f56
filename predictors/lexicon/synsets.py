"""WordNet 3.0's synsets: the words that share a meaning, with its definition and examples."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from predictors.lexicon import wordnet

_ID_LETTERS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_PEOPLE_FILE = "18"
# The sentence frames in which a noun phrase follows the verb, such as "Somebody ----s something".
_OBJECT_FRAMES = frozenset({5, 8, 9, 10, 11, 14, 15, 16, 17, 18, 19, 20, 21, 24, 25, 30, 31})
_FIRST_EXAMPLE = re.compile(r'[;:,]\s*(?:e\.g\.,? )?"|(?<=\)) "')
_QUOTED = re.compile(r'"([^"]+)(?:"|$)')
_TYPEWRITER_QUOTES = re.compile(r"`(.+?)'(?!\w)")


class Synset(NamedTuple):
    """`words` keep their capitals. `is_person` means one person, real or not, and no occupation."""

    pos: str
    offset: int
    words: tuple[str, ...]
    definition: str
    examples: tuple[str, ...]
    is_person: bool
    takes_object: bool

    @property
    def id(self) -> str:
        """As the Open Multilingual Wordnet writes it: `02084071-n`."""
        return f"{self.offset:08}-{_ID_LETTERS[self.pos]}"


def synsets() -> Iterator[Synset]:
    for pos, suffix in wordnet.FILE_SUFFIXES.items():
        for line in wordnet.lines(f"data.{suffix}"):
            yield _parse(line, pos)


def split_gloss(gloss: str) -> tuple[str, tuple[str, ...]]:
    """A gloss's definition, and the quoted examples that follow it."""
    if "`" in gloss:
        gloss = _TYPEWRITER_QUOTES.sub(r"‘\1’", gloss)
    first = _FIRST_EXAMPLE.search(gloss) if '"' in gloss else None
    if first is None:
        return gloss.strip("; "), ()
    examples = (example.strip("; ") for example in _QUOTED.findall(gloss, first.start()))
    return gloss[: first.start()].strip("; "), tuple(filter(None, examples))


def _parse(line: str, pos: str) -> Synset:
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
        takes_object=pos == "VERB" and not _OBJECT_FRAMES.isdisjoint(_frames(head)),
    )


def _frames(head: str) -> list[int]:
    return [int(number) for number in re.findall(r"\+ (\d\d) ", head)]
