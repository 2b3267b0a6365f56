"""The words that go with a target: similar ones, and collocates. All are stems."""

from collections.abc import Sequence
from functools import lru_cache

from predictors import wordnet
from predictors.lexicon import frequency
from predictors.lexicon.gloss_corpus import gloss_corpus, stem, stems
from predictors.text import Span
from predictors.wordnet import FILE_SUFFIXES, meanings

SIMILAR_TIERS = ("synonyms", "related", "defining", "defining_related")
COLLOCATE_BINS = ((0, 10), (10, 20), (20, 50), (50, 100), (100, 200))

_MOST_SENSES = 4
_MOST_RELATED = 12
_TOO_COMMON = 5.6


def lemma_of(target: Span) -> str:
    return " ".join(token.lemma for token in target.tokens).lower()


def repeats(target: Span) -> list[int]:
    """Return the positions of the target, and of its other uses in the passage."""
    tokens, size = target.document.tokens, target.end - target.start
    forms = [{stem(token.text), stem(token.lemma)} for token in tokens]
    wanted = forms[target.start : target.end]
    return sorted(
        {
            start + step
            for start in range(len(tokens) - size + 1)
            if all(forms[start + step] & wanted[step] for step in range(size))
            for step in range(size)
        }
    )


def kindred(target: Span) -> list[int]:
    """Find the positions of content words that WordNet ties to the target, closest first."""
    return _positions(target, similar(lemma_of(target))[:-1])


def loosely_tied(target: Span) -> list[int]:
    """Find the positions of the target's best collocates and its neighbours' defining words."""
    lemma = lemma_of(target)
    return _positions(target, [*collocates(lemma)[:3], similar(lemma)[-1]])


def _positions(target: Span, tiers: Sequence[frozenset[str]]) -> list[int]:
    own, tokens = set(repeats(target)), target.document.tokens
    return [
        place
        for tier in tiers
        for place, token in enumerate(tokens)
        if token.content and not token.is_name and place not in own and stem(token.lemma) in tier
        if not _is_too_common(token.lemma)
    ]


@lru_cache(maxsize=1 << 12)
def similar(lemma: str) -> tuple[frozenset[str], ...]:
    """Return the stems similar to a lemma, as a set for each of `SIMILAR_TIERS`, none twice."""
    own = [each for pos in FILE_SUFFIXES for each in meanings(lemma, pos)[:_MOST_SENSES]]
    related = [wordnet.synset(each) for synset in own for each in synset.related[:_MOST_RELATED]]
    texts = [
        *(" ".join(word for each in group for word in each.words) for group in (own, related)),
        *(" ".join(each.definition for each in group) for group in (own, related)),
    ]
    tiers, seen = [], set(stems(lemma))
    for text in texts:
        words = (word for word in set(text.split()) if not _is_too_common(word))
        tiers.append(frozenset(stems(" ".join(words))) - seen)
        seen |= tiers[-1]
    return tuple(tiers)


@lru_cache(maxsize=1 << 12)
def collocates(lemma: str) -> tuple[frozenset[str], ...]:
    """Return the stems that occur with a lemma, as a set for each of `COLLOCATE_BINS`."""
    ranked = gloss_corpus().collocates(stem(lemma.rpartition(" ")[2]), COLLOCATE_BINS[-1][1])
    return tuple(frozenset(ranked[low:high]) for low, high in COLLOCATE_BINS)


def _is_too_common(word: str) -> bool:
    return frequency.listed_zipf(word.lower().strip("(),;:")) > _TOO_COMMON
