"""WordNet 3.0: its lemmas, inflections, senses and synsets. Each file loads on first use."""

from predictors.wordnet import database, network
from predictors.wordnet.database import (
    FILE_SUFFIXES,
    capitals,
    irregular_forms,
    lines,
    senses,
    usage,
)
from predictors.wordnet.inflection import base_forms, is_lemma, uses
from predictors.wordnet.network import Synset, all_synsets, meanings, senses_of, synset

__all__ = [
    "FILE_SUFFIXES", "Synset", "all_synsets", "base_forms", "capitals", "database",
    "irregular_forms", "is_lemma", "lines", "meanings", "network", "senses", "senses_of", "synset",
    "usage", "uses",
]  # fmt: skip
