"""WordNet as a network: a lemma's senses, and the synsets that each one points to."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache

from predictors.lexicon import synsets, wordnet
from predictors.lexicon.synsets import Synset

_TAGS = {letter: pos for pos, letter in synsets.ID_LETTERS.items()}


@lru_cache(maxsize=1 << 16)
def synset(synset_id: str) -> Synset:
    offset, _, letter = synset_id.partition("-")
    return synsets.parse(_lines(_TAGS[letter])[offset], _TAGS[letter])


def senses_of(lemma: str, pos: str) -> list[wordnet.Sense]:
    """Commonest first. The lemma is in lower case, with spaces."""
    found = (wordnet.parse_sense(line) for line in _sense_lines().get(lemma.replace(" ", "_"), ()))
    return sorted((sense for sense in found if sense.pos == pos), key=lambda sense: sense.number)


def synset_id(sense: wordnet.Sense) -> str:
    return f"{sense.offset:08}-{synsets.ID_LETTERS[sense.pos]}"


@cache
def _lines(pos: str) -> Mapping[str, str]:
    return {line[:8]: line for line in wordnet.lines(f"data.{wordnet.FILE_SUFFIXES[pos]}")}


@cache
def _sense_lines() -> Mapping[str, list[str]]:
    lines = defaultdict(list)
    for line in wordnet.lines("index.sense"):
        lines[line.partition("%")[0]].append(line)
    return dict(lines)
