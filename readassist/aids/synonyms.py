"""Easier words that a teacher could put in the place of a hard one, from a model-written table."""

import csv
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from readassist.dictionary.entries import Entry, Explanation, Sense

_TABLE = Path(__file__).parent / "data" / "easier.tsv"
_NAMING_WORDS = 4


def easier_synonyms(word: Explanation, most: int = 3) -> list[str]:
    """Base forms for its first sense, best first. In a phrasal verb, they replace all of it."""
    entry = _entry(word)
    if entry is None or entry.senses[0].is_offensive:
        return []
    return list(table().get((entry.headword, sense_name(entry.senses[0])), ())[:most])


def sense_name(sense: Sense) -> str:
    """Its synset. A model-written sense has none, and goes by the start of its definition."""
    return sense.synset or "-".join(re.findall(r"\w+", sense.definition)[:_NAMING_WORDS])


@cache
def table() -> Mapping[tuple[str, str], tuple[str, ...]]:
    """By headword and `sense_name`."""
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
