"""What can be said of a word out of context, as numbers."""

import re
from functools import lru_cache

import numpy as np

from predictors import wordnet
from predictors.arrays import Floats
from predictors.lexicon import frequency, morphology
from predictors.text import Document, plain_form
from predictors.wordnet import database, taxonomy

# Stored with every model that reads them. Raise it when a feature or a look-up prior changes.
FEATURES_VERSION = 1

# Features with a long tail, which a linear model reads on a log scale.
COUNTS = ("senses", "tagged_uses", "senses_as_pos", "tagged_uses_as_pos", "uses_in_glosses",
          "phrases", "links", "hyponyms")  # fmt: skip

_LONGEST_WORD = 40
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


def word_feature_names() -> list[str]:
    return list(_word_features("word", "word", "NOUN"))


def sure_names(document: Document) -> list[bool]:
    """Flag the tokens that are surely names. A tagger also takes some hard words for names."""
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
def word_zipf(text: str) -> float:
    return frequency.zipf(plain_word(text))


@lru_cache(maxsize=1 << 15)
def word_row(text: str, lemma: str, pos: str) -> Floats:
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
    own = word_zipf(word)
    root = max(own, *map(morphology.root_zipf, {word, lemma}))
    return {
        "zipf": own,
        "lemma_zipf": word_zipf(lemma),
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
    here = by_tag.get(pos, database.Usage(0, 0))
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
