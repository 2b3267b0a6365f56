"""Decide whether a summary makes each point."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from predictors.arrays import Floats
from predictors.encoders.extra import needing_torch
from predictors.lexicon import frequency
from predictors.lexicon.english import is_mostly_english, ordinary_words
from predictors.summaries.negation import contradicts
from predictors.summaries.overlap import overlaps
from predictors.summaries.terms import rarity, sentences, spelling, terms
from predictors.text import Document, Span

_WINDOW = 14
# Otherwise a chance word would count in full where no sentence fits, as in an off-topic summary.
_WEAKEST_RIVAL = 0.4
_MOST_RIVALS, _LONGEST_RIVAL = 40, 400
# Words such as "the", "in" and "they" are this common, and make up about half of English prose.
_GRAMMAR_ZIPF, _LEAST_GRAMMAR = 6.0, 0.15


class Band(NamedTuple):
    """Scores from `low` up to `high` are unsure."""

    low: float
    high: float

    def verdict(self, score: float) -> str:
        return "missed" if score < self.low else "unsure" if score < self.high else "covered"


# By whether the encoder is used. Rounded outwards from `python -m benchmarks.summaries --part dev`.
BANDS = {False: Band(0.015, 0.16), True: Band(0.12, 0.34)}


def verdicts(points: Sequence[Span], summary: Document, encoder: bool) -> list[str]:
    if not points or not terms(summary.tokens):
        return ["missed"] * len(points)
    if not _is_english_prose(summary):
        return ["unsure"] * len(points)
    passages, found = _passages(summary), []
    for point, matches in zip(points, _matches(points, summary, encoder), strict=True):
        verdict = BANDS[encoder].verdict(matches.max())
        is_denied = verdict == "covered" and contradicts(point, passages[matches.argmax()])
        found.append("unsure" if is_denied else verdict)
    return found


def scores(points: Sequence[Span], summary: Document, encoder: bool) -> Floats:
    """Each point's best match with a passage."""
    best: Floats = _matches(points, summary, encoder).max(axis=1)
    return best


def _matches(points: Sequence[Span], summary: Document, encoder: bool) -> Floats:
    """Each point's match with each passage, cut where another sentence suits that better."""
    sources, passages = [*points, *_rivals(points, summary)], _passages(summary)
    matches = overlaps(sources, passages)
    if encoder:
        with needing_torch("summary", instead="lexical"):
            from predictors.summaries.likeness import likenesses
        matches = (matches + likenesses(sources, passages)) / 2
    own = matches[: len(points)].clip(0)
    cut: Floats = own * own / matches.max(axis=0).clip(_WEAKEST_RIVAL)
    return cut


def _is_english_prose(summary: Document) -> bool:
    """Scores mean nothing for a list of keywords, or for another language."""
    words = ordinary_words(summary)
    grammar = sum(not t.content and frequency.zipf(spelling(t)) >= _GRAMMAR_ZIPF for t in words)
    return grammar > _LEAST_GRAMMAR * len(words) and is_mostly_english(summary)


def _rivals(points: Sequence[Span], summary: Document) -> list[Span]:
    """The article's other sentences that the summary is likeliest to be about."""
    written, taken = terms(summary.tokens).keys(), {point.start for point in points}
    others = [
        each
        for each in sentences(points[0].document)
        if each.start not in taken and len(each.text) <= _LONGEST_RIVAL and terms(each.tokens)
    ]
    others.sort(key=lambda each: -sum(map(rarity, sorted(terms(each.tokens).keys() & written))))
    return others[:_MOST_RIVALS]


def _passages(summary: Document) -> list[Span]:
    """Learners spread a point over two sentences, or run several together with no full stop."""
    parts, length, step = sentences(summary), len(summary.tokens), _WINDOW // 2
    places = [(each.start, each.end) for each in parts]
    places += [(one.start, two.end) for one, two in pairwise(parts)]
    places += [(start, min(start + _WINDOW, length)) for start in range(0, length - step, step)]
    return [Span(summary, *place) for place in dict.fromkeys(places)]
