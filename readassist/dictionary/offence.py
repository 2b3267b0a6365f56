"""Which words and senses are obscene, disparaging or sexual. The lists are model-written."""

import re
from functools import lru_cache

from predictors.wordnet import Synset

# WordNet's usage labels: obscenity, disparagement and ethnic slur.
_LABELS = frozenset({"07124340-n", "06717170-n", "06718862-n"})
# Synsets that WordNet leaves unlabelled because they mix polite words with coarse: the polite ones.
MIXED: dict[str, set[str]] = {
    "01426397-v": {"have sex", "have intercourse", "make love", "sleep with", "sleep together"},
    "05554405-n": {"breast", "bosom"},
    "05524615-n": {"testis", "testicle"},
    "05559256-n": {"buttocks", "backside", "behind", "bottom", "posterior", "rear", "rump", "seat"},
    "09978889-n": set(),
    "01201937-a": {"gay", "homophile"},
    "10485440-n": {"prostitute"},
}
_SAYS_SO = re.compile(
    r"\b(obscene|vulgar|offensive|derogatory|disparaging|pejorative|contemptuous)\)? "
    r"(terms?|slang|names?|reference)\b|term of (abuse|disparagement)|slur\)"
)
# Only words with no common polite use. Others, such as `cock` and `tit`, go by their senses.
_RUDE_WORD = re.compile(
    r"\b(\w*fuck\w*|(bull|horse|chicken|dip)?shit(s|e|t\w+|head\w*|less|hole\w*)?|cunts?|twats?"
    r"|piss(ed|es|ing)?|wank(s|er|ers|ing)?|bollocks|ass-?holes?|arse(s|holes?)?|dickheads?"
    r"|cocksuckers?|bitch(es|y)?|bastards?|whores?|sluts?|nigg(er|a)s?|faggots?|fags?|kikes?"
    r"|wetbacks?|gooks?|darkies|darky|coolies?|pickaninn\w+|wops?|wogs?|dagos?|pakis?|trann(y|ies)"
    r"|spics?(?![- ]and)|negro(es)?|retards)\b",
    re.IGNORECASE,
)
_SEXUAL = re.compile(
    r"\b(sexual(ly)?\b(?! (reproduc|orientation|identity|mores|matur|transmit|charact|attracted))"
    r"|(have|has|had|having|oral|anal|for|involving|suggest|promiscuous|unlawful) sex\b"
    r"|(exchange|offer|offers|provides|sells?|seeking|offer of|casual|extramarital) sex\b"
    r"|sex (for\b|with\b|acts?|appeal|partner|organ)|(?<!social )intercourse|erotic|copulat"
    r"|coit(us|al)\b|genitals?\b|genitalia|penis|vagina|orgasm|masturbat|prostitut|pornograph|fellat"
    r"|cunniling|sodom[iy]|lewd|lust(ful|fully)?\b|lascivi|lecher|brothel|semen\b|aphrodis"
    r"|fornicat|stripteas|seductive|whore|rap(e|ed|ing)\b(?! (oil|plant|seed)))"
)
# These mention sex in passing.
_CLINICAL = re.compile(r"\b(disease|an(a)?esthesia|plants?|spores?|fung(us|i)|zoology|botany)\b")


@lru_cache(maxsize=16_384)
def is_sexual(text: str) -> bool:
    """Say whether a definition or an example is about sex. Orientation and biology are not."""
    return _SEXUAL.search(text) is not None and _CLINICAL.search(text) is None


def has_rude_word(text: str) -> bool:
    return _RUDE_WORD.search(text) is not None


def is_offensive(lemma: str, synset: Synset) -> bool:
    return (
        has_rude_word(lemma)
        or lemma not in MIXED.get(synset.id, {lemma})
        or not _LABELS.isdisjoint(synset.usages)
        or _SAYS_SO.search(synset.definition) is not None
    )


def has_coarse_synonyms(synset: Synset) -> bool:
    return synset.id in MIXED or has_rude_word(" , ".join(synset.words))
