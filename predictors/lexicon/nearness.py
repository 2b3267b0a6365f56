"""Whether two lemmas are close in meaning, in any of their senses and parts of speech."""

from functools import lru_cache
from typing import NamedTuple

from predictors.lexicon import network, wordnet
from predictors.lexicon.gloss_corpus import stem, stems
from predictors.lexicon.synsets import Synset


class _Surroundings(NamedTuple):
    synsets: frozenset[str]
    defining_stems: frozenset[str]


def meanings(lemma: str, pos: str) -> list[Synset]:
    """Commonest first."""
    return [network.synset(network.synset_id(sense)) for sense in network.senses_of(lemma, pos)]


def are_near(first: str, second: str) -> bool:
    """Within three of WordNet's links, or one defines the other. Sister terms are two apart."""
    one, other = _around(first), _around(second)
    return (
        not _two_links_from(first).isdisjoint(other.synsets)
        or stem(first) in other.defining_stems
        or stem(second) in one.defining_stems
    )


@lru_cache(maxsize=4096)
def _around(lemma: str) -> _Surroundings:
    own = [synset for pos in wordnet.FILE_SUFFIXES for synset in meanings(lemma, pos)]
    return _Surroundings(
        frozenset(each for synset in own for each in (synset.id, *synset.related)),
        frozenset(each for synset in own for each in stems(synset.definition)),
    )


@lru_cache(maxsize=64)
def _two_links_from(lemma: str) -> frozenset[str]:
    near = _around(lemma).synsets
    return near.union(*(network.synset(each).related for each in near))
