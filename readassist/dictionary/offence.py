"""Which words and senses are obscene or disparaging. The list of words is model-written."""

import re

from predictors.lexicon.synsets import Synset

# WordNet's usage labels: obscenity, disparagement and ethnic slur.
_LABELS = frozenset({"07124340-n", "06717170-n", "06718862-n"})
_SAYS_SO = re.compile(
    r"\b(obscene|vulgar|offensive|derogatory|disparaging|pejorative|contemptuous)\)? "
    r"(terms?|slang|names?|reference)\b|term of (abuse|disparagement)|slur\)"
)
# Only words with no common polite use: `cock`, `dyke` and `tit` are left to their senses' labels.
_RUDE_WORD = re.compile(
    r"\b(\w*fuck\w*|(bull|horse|chicken|dip)?shit(s|e|t\w+|head\w*|less|hole\w*)?|cunts?|twats?"
    r"|piss(ed|es|ing)?|wank(s|er|ers|ing)?|bollocks|ass-?holes?|arse(s|holes?)?|dickheads?"
    r"|cocksuckers?|bitch(es|y)?|bastards?|whores?|sluts?|nigg(er|a)s?|faggots?|fags?|kikes?|spics?"
    r"|wetbacks?|gooks?|darkies|darky|coolies?|pickaninn\w+|wops?|wogs?|dagos?|pakis?|trann(y|ies)"
    r"|retards)\b",
    re.IGNORECASE,
)


def has_rude_word(text: str) -> bool:
    return _RUDE_WORD.search(text) is not None


def is_offensive(synset: Synset) -> bool:
    return not _LABELS.isdisjoint(synset.usages) or _SAYS_SO.search(synset.definition) is not None
