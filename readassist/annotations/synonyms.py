"""Easier words to put in the place of a hard one, and which words suit children.

The lists are model-written.
"""

import csv
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from predictors.lexicon import wordnet
from predictors.lexicon.nearness import meanings
from predictors.lexicon.sentiment import valence
from readassist.dictionary.entries import Entry, Explanation, Sense
from readassist.dictionary.offence import has_coarse_synonyms, is_offensive
from readassist.library.classifying import SIGN_WORDS

# What the rules below let through, and a few scraps of words such as `ness`.
_UNFIT = Path(__file__).parent / "data" / "unfit.txt"
_MOST_UNPLEASANT = -2.3
_SEXUAL = re.compile(r"\b(sex|erotic|genital|copulat|intercourse|prostitut|obscen|lewd|lust)")
_GRIM = re.compile(
    r"\b(kill|murder|tortur|violen|weapon|firearm|guns?\b|bomb|explosive|death|dead\b|corpse"
    r"|narcotic|alcoholic|liquor)"
)
_TABLE = Path(__file__).parent / "data" / "easier.tsv"
_NAMING_WORDS = 4


def is_wholesome(lemma: str, pos: str) -> bool:
    """Say whether a word may be put before a child out of the blue.

    Nothing rude in any sense, nothing sexual in its commoner ones, nothing grim in the first.
    """
    if lemma in SIGN_WORDS or lemma in _unfit() or valence(lemma) < _MOST_UNPLEASANT:
        return False
    every = (synset for tag in wordnet.FILE_SUFFIXES for synset in meanings(lemma, tag))
    if any(is_offensive(lemma, synset) or has_coarse_synonyms(synset) for synset in every):
        return False
    definitions = [synset.definition for synset in meanings(lemma, pos)]
    return not any([*map(_SEXUAL.search, definitions[:3]), *map(_GRIM.search, definitions[:1])])


@cache
def _unfit() -> frozenset[str]:
    return frozenset(_UNFIT.read_text(encoding="utf-8").split())


def easier_synonyms(word: Explanation, most: int = 3) -> list[str]:
    """Base forms for its first sense, best first. In a phrasal verb, they replace all of it."""
    entry = _entry(word)
    if entry is None or entry.senses[0].is_offensive:
        return []
    return list(table().get((entry.headword, sense_name(entry.senses[0])), ())[:most])


def sense_name(sense: Sense) -> str:
    """Name a sense by its synset, or by the start of its definition if it has none."""
    return sense.synset or "-".join(re.findall(r"\w+", sense.definition)[:_NAMING_WORDS])


@cache
def table() -> Mapping[tuple[str, str], tuple[str, ...]]:
    """Load the easier synonyms, by headword and `sense_name`."""
    with _TABLE.open(encoding="utf-8", newline="") as file:
        return {
            (row["headword"], sense): tuple(row["easier"].split(", "))
            for row in csv.DictReader(file, delimiter="\t")
            for sense in row["senses"].split()
        }


def _entry(word: Explanation) -> Entry | None:
    """None in a fixed term such as `assault rifle`, which another word would break."""
    if word.phrases:
        return next((phrase for phrase in word.phrases if phrase.pos == "VERB"), None)
    return next((entry for entry in word.entries[:1] if entry.pos == word.pos), None)
