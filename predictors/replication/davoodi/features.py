"""The paper's base features, as far as open resources allow, and its five sets of them."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from predictors.arrays import Floats
from predictors.lexicon import frequency, network, taxonomy, wordnet
from predictors.lexicon.ratings import COLUMNS, Ratings
from predictors.text.document import Token

RATED = tuple(f"mrc_{column.lower()}" for column in COLUMNS["MRC"])
REPLACED = {
    "goo_page_count": "uses in WordNet's glosses",
    "goo_volume_count": "uses in WordNet's tagged corpus",
    "goo_match_count": "wordfreq",
    "mrc_nphon": "sounds counted from the spelling",
    "mrc_nsyl": "syllables counted from the spelling",
    "mrc_cap": "a capital in the text",
    "mrc_irreg": "a noun that differs from its lemma",
    "mrc_pdwtype": "the commonest part of speech in WordNet",
    "mrc_alphsyl": "anything but letters",
}
MISSING = ("mrc_k_f_freq", "mrc_t_l_freq", "mrc_k_f_nsamp", "mrc_brown_freq", "mrc_k_f_ncats",
           "mrc_wtype", "mrc_status", "mrc_tq2", "mrc_var", "mrc_phon")  # fmt: skip
NAMES = (*REPLACED, "len", "pos", "wd_syn", *RATED)

_SEMEVAL = ("goo_match_count", "len", "pos", "wd_syn", "mrc_conc")
SETS = {
    "semeval": _SEMEVAL,
    "google": (*_SEMEVAL, "goo_page_count", "goo_volume_count"),
    "psycho": (*_SEMEVAL, "mrc_imag", "mrc_fam", "mrc_aoa"),
    "single": ("goo_page_count",),
    "extended": NAMES,
}

_TAGS = ("NOUN", "VERB", "ADJ", "ADV", "PROPN", "AUX", "PRON", "DET", "ADP", "NUM", "PUNCT")
_SILENT = re.compile(r"(?<=[^aeiouyl])e$|(?<=[^aeiouytd])e(?=d$)|(?<=[aeiou])gh|^[kw](?=[nr])")
_SOUND = re.compile(r"tch|[cpstw]h|ck|ng|[aeiou][aeiouy]?|([a-z])\1?")
_VOWELS = re.compile("[aeiouy]+")


def base_features(tokens: Sequence[Token], ratings: Ratings | None) -> Floats:
    """A row a token, in the order of `NAMES`. As in the paper, an unrated word is average."""
    computed = np.array([_computed(token.text, token.lemma, token.pos) for token in tokens])
    rated = np.zeros((len(tokens), len(RATED)))
    if ratings:
        found = np.array([ratings.of(token.text, token.lemma) for token in tokens])
        known = np.ma.masked_invalid(found)
        rated = np.where(np.isnan(found), known.mean(axis=0).filled(0), found)
    return np.hstack([computed, rated], dtype=np.float32)


def count_sounds(word: str) -> tuple[int, int]:
    """Phonemes and syllables, roughly."""
    spoken = (
        word if len(_VOWELS.findall(word)) < 2 and word.endswith("e") else _SILENT.sub("", word)
    )
    return len(_SOUND.findall(spoken)) + spoken.count("x"), len(_VOWELS.findall(spoken))


@lru_cache(maxsize=1 << 16)
def _computed(text: str, lemma: str, pos: str) -> tuple[float, ...]:
    word, lemma = text.lower(), lemma.lower()
    usage = wordnet.usage().get(lemma, {})
    senses = (sense for tag in usage for sense in network.senses_of(lemma, tag))
    synonyms = {each for sense in senses for each in network.synset(network.synset_id(sense)).words}
    return (
        np.log1p(taxonomy.gloss_counts()[word]),
        np.log1p(sum(each.uses for each in usage.values())),
        frequency.zipf(word),
        *count_sounds(word),
        text[:1].isupper(),
        pos == "NOUN" and word != lemma,
        _number(max(usage, key=lambda tag: usage[tag].uses, default="")),
        not word.isalpha(),
        len(word),
        _number(pos),
        len(synonyms - {lemma}),
    )


def _number(tag: str) -> int:
    return _TAGS.index(tag) if tag in _TAGS else len(_TAGS)
