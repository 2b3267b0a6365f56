"""The paper's features, as far as open resources allow: of a word, its neighbours and n-grams."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from predictors import wordnet
from predictors.arrays import Flags, Floats, Integers
from predictors.corpora.cwi2016 import Judged
from predictors.lexicon import frequency
from predictors.lexicon.norms import COLUMNS, Ratings
from predictors.text import Token, analyse_tokens
from predictors.wordnet import meanings, taxonomy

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
OUTSIDE = -1
_SMOOTHING = 0.1


def base_features(tokens: Sequence[Token], ratings: Ratings | None) -> Floats:
    """Build a row of `NAMES` for each token. As in the paper, an unrated word is average."""
    computed = np.array([_computed(token.text, token.lemma, token.pos) for token in tokens])
    rated = np.zeros((len(tokens), len(RATED)))
    if ratings:
        found = np.array([ratings.of(token.text, token.lemma) for token in tokens])
        known = np.ma.masked_invalid(found)
        rated = np.where(np.isnan(found), known.mean(axis=0).filled(0), found)
    return np.hstack([computed, rated], dtype=np.float32)


def count_sounds(word: str) -> tuple[int, int]:
    """Count a word's phonemes and syllables, roughly."""
    spoken = (
        word if len(_VOWELS.findall(word)) < 2 and word.endswith("e") else _SILENT.sub("", word)
    )
    return len(_SOUND.findall(spoken)) + spoken.count("x"), len(_VOWELS.findall(spoken))


@lru_cache(maxsize=1 << 16)
def _computed(text: str, lemma: str, pos: str) -> tuple[float, ...]:
    word, lemma = text.lower(), lemma.lower()
    usage = wordnet.usage().get(lemma, {})
    synonyms = {each for tag in usage for synset in meanings(lemma, tag) for each in synset.words}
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


class Corpus(NamedTuple):
    """All sentences' tokens end to end, and for each row its target and its sentence's bounds."""

    tokens: list[Token]
    targets: Integers
    starts: Integers
    ends: Integers

    @classmethod
    def of(cls, rows: Sequence[Judged]) -> "Corpus":
        tokens: list[Token] = []
        found = {}
        for words in dict.fromkeys(row.words for row in rows):
            found[words] = len(tokens)
            tokens += analyse_tokens(words).tokens
        starts = np.array([found[row.words] for row in rows])
        places, lengths = np.array([(row.place, len(row.words)) for row in rows]).T
        return cls(tokens, starts + places, starts, starts + lengths)

    def windows(self, size: int) -> Integers:
        """List each row's target token with `size` on each side, or `OUTSIDE` the sentence."""
        places = self.targets[:, None] + np.arange(-size, size + 1)
        inside = (self.starts[:, None] <= places) & (places < self.ends[:, None])
        return np.where(inside, places, OUTSIDE)

    def ngrams(self, size: int) -> Integers:
        """Number every run of `size` words in each row's window."""
        _, words = np.unique([token.text.lower() for token in self.tokens], return_inverse=True)
        window = np.append(words + 1, 0)[self.windows(size)]
        runs = np.zeros((len(window), size + 2), np.int64)
        for step in range(size):
            longer = runs * (len(words) + 1) + window[:, step : step + size + 2]
            runs = np.unique(longer, return_inverse=True)[1].reshape(runs.shape)
        return runs


def window_features(base: Floats, windows: Integers) -> Floats:
    padded = np.vstack([base, np.full((1, base.shape[1]), -1, base.dtype)])
    return padded[windows].reshape(len(windows), -1)


def language_features(ngrams: Integers, complex_: Flags, folds: Integers, test: Flags) -> Floats:
    """Return the mean log probability of a row's n-grams around simple and complex words.

    Each row is scored by counts from the training rows of the other folds, test rows included, so
    no row meets its own label and all are on one scale.
    """
    features, size = np.empty((len(ngrams), 2), np.float32), int(ngrams.max()) + 1
    for fold in np.unique(folds):
        for label in (0, 1):
            seen = ngrams[~test & (folds != fold) & (complex_ == label)]
            counts = np.bincount(seen.ravel(), minlength=size) + _SMOOTHING
            chances = counts[ngrams[folds == fold]] / counts.sum()
            # Rounded, or else the small differences between folds would tell a tree the fold.
            features[folds == fold, label] = np.log(chances).mean(axis=1).round(1)
    return features
