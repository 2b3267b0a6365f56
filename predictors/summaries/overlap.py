"""How much of a sentence's wording a passage has, allowing for synonyms and misspellings."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from difflib import get_close_matches

import numpy as np

from predictors.arrays import Flags, Floats
from predictors.lexicon import frequency, network
from predictors.summaries.terms import rarity, spelling, terms
from predictors.text import Span, Token

_SENSES = 3
_SYNONYM, _RELATIVE = 0.8, 0.5
_STEM = 5
_NAME_WEIGHT = 0.6
_SURELY_A_WORD, _CLOSE_SPELLING = 3.0, 0.8


def overlaps(sources: Sequence[Span], passages: Sequence[Span]) -> Floats:
    """For each source sentence and each passage of one summary, the share of its weight there."""
    said = [terms(source.tokens) for source in sources]
    vocabulary = {term: token for each in said for term, token in each.items()}
    weights = np.array([[term in each for term in vocabulary] for each in said], float)
    # A word that is all over the article does not show which part was meant.
    mentions = Counter(token.lemma.lower() for token in sources[0].document.tokens)
    weights *= [_weight(token) / mentions[term] ** 0.5 for term, token in vocabulary.items()]
    matches = _matches(passages[0].document.tokens, list(vocabulary.values()))
    found = np.array([matches[each.start : each.end].max(axis=0) for each in passages])
    shares: Floats = weights @ found.T / weights.sum(axis=1, keepdims=True)
    return shares


def synonymous(written: Sequence[Token], source: Sequence[Token]) -> Flags:
    """For each word of a summary and each of an article, whether they are one word or synonyms."""
    found: Flags = (_matches(written, source) >= _SYNONYM) & [each.content for each in source]
    return found


def _weight(token: Token) -> float:
    """A good summary leaves out most names and numbers."""
    is_detail = token.is_name or token.pos == "NUM"
    return rarity(token.lemma.lower()) * (_NAME_WEIGHT if is_detail else 1)


def _matches(written: Sequence[Token], vocabulary: Sequence[Token]) -> Floats:
    """How well each word of the summary stands for each word of the article."""
    stand_ins: dict[str, dict[int, float]] = defaultdict(dict)
    for column, token in enumerate(vocabulary):
        for word, worth in _stand_ins(token).items():
            stand_ins[word][column] = worth
    known = sorted({form for each in vocabulary for form in (spelling(each), each.lemma.lower())})
    matches = np.zeros((len(written), len(vocabulary)))
    for row, token in zip(matches, written, strict=True):
        if token.content or token.pos == "NUM":
            lemma = token.lemma.lower()
            for word in (_stem(lemma), lemma, _corrected(spelling(token), known)):
                for column, worth in stand_ins.get(word, {}).items():
                    row[column] = max(row[column], worth)
    return matches


def _stand_ins(token: Token) -> Mapping[str, float]:
    lemma = token.lemma.lower()
    senses = network.senses_of(lemma, token.pos)[:_SENSES]
    own = [network.synset(network.synset_id(sense)) for sense in senses]
    near = [network.synset(related) for synset in own for related in synset.related]
    relatives = {
        word.lower(): worth
        for synsets, worth in ((near, _RELATIVE), (own, _SYNONYM))
        for synset in synsets
        for word in synset.words
    }
    return relatives | {_stem(lemma): _SYNONYM, lemma: 1.0, spelling(token): 1.0}


def _stem(lemma: str) -> str:
    """Joins "protect" and "protection". The hyphen keeps it apart from whole words."""
    return f"{lemma[:_STEM]}-"


def _corrected(form: str, known: Sequence[str]) -> str:
    if not form.isalpha() or frequency.listed_zipf(form) >= _SURELY_A_WORD:
        return form
    return next(iter(get_close_matches(form, known, 1, _CLOSE_SPELLING)), form)
