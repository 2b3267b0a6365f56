"""The word features that the trees read, in training and in serving alike.

Neighbouring words and position are left out: in cross-validation they only added noise.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from predictors.arrays import Floats, Integers
from predictors.lexicon import frequency, morphology, taxonomy, wordnet
from predictors.text.document import Document, Token
from predictors.text.forms import is_opaque, plain_form

# Stored with the trees. Raise it when a feature or a prior changes.
FEATURES_VERSION = 1

# Stated priors, in logits, for tokens that training data seldom labels. They are rare without being
# hard, and a learner who passes over them must not look the stronger for it.
NAME_PRIOR = -4.5
NO_WORD_PRIOR = -10.0

# Features with a long tail, which a linear model reads on a log scale.
COUNTS = ("senses", "tagged_uses", "senses_as_pos", "tagged_uses_as_pos", "uses_in_glosses",
          "phrases", "links", "hyponyms")  # fmt: skip

_LONGEST_WORD = 40
_MOST_MENTIONS = 3
_ROMANCE = ("es", "fr", "it", "pt")
_LANGUAGE_GROUPS = {
    "in_chinese": ("zh",),
    "in_japanese": ("ja",),
    "in_romance": _ROMANCE,
    "in_germanic": ("de", "nl", "sv"),
    "in_austronesian": ("id", "fil"),
}
_SYLLABLE = re.compile("[aeiouy]+")
_LATINATE = ("al", "ance", "ate", "ence", "ic", "ion", "ism", "ist", "ity", "ive", "ize", "ment",
             "ous")  # fmt: skip


class Table(NamedTuple):
    """The distinct rows of features in some documents, and each token's row."""

    features: Floats
    rows: Integers

    @property
    def zipf(self) -> Floats:
        return self.features[:, feature_names().index("zipf")]


def feature_names() -> list[str]:
    return [*_word_features("word", "word", "NOUN"), "name", "earlier_mentions"]


def feature_table(documents: Sequence[Document]) -> Table:
    numbers: dict[tuple[str, str, str, bool, int], int] = {}
    rows = []
    for document in documents:
        mentions: Counter[str] = Counter()
        for token, name in zip(document.tokens, _names(document), strict=True):
            key = (token.text, token.lemma, token.pos, name, mentions[token.lemma])
            rows.append(numbers.setdefault(key, len(numbers)))
            mentions[token.lemma] = min(mentions[token.lemma] + 1, _MOST_MENTIONS)
    features = np.empty((len(numbers), len(feature_names())), dtype=np.float32)
    for row, (text, lemma, pos, name, count) in zip(features, numbers, strict=True):
        row[:-2], row[-2:] = _word_row(text, lemma, pos), (name, count)
    return Table(features, np.array(rows, dtype=np.intp))


def zipf_values(documents: Sequence[Document]) -> Floats:
    return np.array([_zipf(token.text) for document in documents for token in document.tokens])


def prior_logits(documents: Sequence[Document]) -> Floats:
    """A fixed part of each token's logit, which a model corrects where it has the data."""
    priors = [
        NAME_PRIOR * name if _is_word(token) else NO_WORD_PRIOR
        for document in documents
        for token, name in zip(document.tokens, _names(document), strict=True)
    ]
    return np.array(priors)


def _is_word(token: Token) -> bool:
    return token.is_word and _could_be_english(token.text)


@lru_cache(maxsize=1 << 16)
def _could_be_english(text: str) -> bool:
    return any(map(str.isalpha, text)) and not is_opaque(text)


def _names(document: Document) -> list[bool]:
    """Tokens that are surely names. A tagger also takes some hard words for names."""
    names, sentence = [], -1
    for token in document.tokens:
        capitalised = token.is_name and token.text[:1].isupper()
        opens_sentence = token.sentence != sentence
        names.append(
            capitalised and not (opens_sentence and plain_word(token.text) in wordnet.usage())
        )
        sentence = token.sentence if token.is_word else sentence
    return names


def plain_word(text: str) -> str:
    return plain_form(text[:_LONGEST_WORD]).lower()


@lru_cache(maxsize=1 << 16)
def _zipf(text: str) -> float:
    return frequency.zipf(plain_word(text))


@lru_cache(maxsize=1 << 16)
def _word_row(text: str, lemma: str, pos: str) -> Floats:
    values = _word_features(plain_word(text), plain_word(lemma), pos).values()
    # Rounded, so that a tree's thresholds are short and no platform's last digit crosses one.
    return np.fromiter(values, float).round(2).astype(np.float32)


def _word_features(word: str, lemma: str, pos: str) -> dict[str, float]:
    return {
        **_frequencies(word, lemma),
        **_abroad(word, lemma),
        **_shape(word, lemma),
        **_meanings(lemma if lemma in wordnet.usage() else word, pos),
        **{tag.lower(): pos == tag for tag in wordnet.FILE_SUFFIXES},
    }


def _frequencies(word: str, lemma: str) -> dict[str, float]:
    own = _zipf(word)
    root = max(own, *map(morphology.root_zipf, {word, lemma}))
    return {
        "zipf": own,
        "lemma_zipf": _zipf(lemma),
        "family_zipf": morphology.family_zipf(word, lemma),
        "root_zipf": root,
        "root_gain": root - own,
        "compound_zipf": morphology.compound_zipf(lemma),
        "stem_zipf": frequency.stem_zipf(lemma, ("en",)),
    }


def _abroad(word: str, lemma: str) -> dict[str, float]:
    spelt_alike = {
        name: max(frequency.foreign_zipf(word, group), frequency.foreign_zipf(lemma, group))
        for name, group in _LANGUAGE_GROUPS.items()
    }
    return spelt_alike | {"romance_stem": frequency.stem_zipf(lemma, _ROMANCE)}


def _shape(word: str, lemma: str) -> dict[str, float]:
    return {
        "length": len(word),
        "syllables": len(_SYLLABLE.findall(lemma)),
        "vowel_share": sum(map(lemma.count, "aeiou")) / max(len(lemma), 1),
        "spelling_likelihood": morphology.spelling_likelihood(word),
        "hyphenated": "-" in word,
        "letters_only": word.isalpha(),
        "inflected": word != lemma,
        "latinate": lemma.endswith(_LATINATE),
        **{f"ends_in_{ending}": word.endswith(ending) for ending in ("ed", "ing", "ly")},
    }


def _meanings(lemma: str, pos: str) -> dict[str, float]:
    by_tag = wordnet.usage().get(lemma, {})
    here = by_tag.get(pos, wordnet.Usage(0, 0))
    uses = sum(usage.uses for usage in by_tag.values())
    place = taxonomy.first_sense(lemma, pos)
    commonest_synonym = max(map(frequency.listed_zipf, (lemma, *place.synonyms)))
    return {
        "senses": sum(usage.senses for usage in by_tag.values()),
        "tagged_uses": uses,
        "senses_as_pos": here.senses,
        "tagged_uses_as_pos": here.uses,
        "pos_share": (here.uses + 1) / (uses + 1),
        "uses_in_glosses": taxonomy.gloss_counts()[lemma],
        "phrases": taxonomy.phrase_counts()[lemma],
        "synonym_gain": commonest_synonym - frequency.listed_zipf(lemma),
        "links": place.links,
        "hyponyms": place.hyponyms,
        "has_antonym": place.has_antonym,
        "depth": place.depth,
        "concrete": place.concrete,
        "living": place.living,
    }
