"""Rated passages as training examples."""

from collections.abc import Sequence

from predictors.contexts.interface import Context, Rated
from predictors.corpora.passages import Passage
from predictors.text.analysis import analyse_around


def rated(passages: Sequence[Passage]) -> list[Rated]:
    """Ratings are scaled from 0 to 1, as in Nam et al."""
    lowest, highest = min(each.rating for each in passages), max(each.rating for each in passages)
    return [
        Rated(
            word, Context(analyse_around(text, start, end)), (rating - lowest) / (highest - lowest)
        )
        for word, text, start, end, rating in passages
    ]
