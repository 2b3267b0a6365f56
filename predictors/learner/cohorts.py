"""What a model reads about a learner, where its difficulty logits depend on who is reading.

It runs in the web request, so nothing here may import a library heavier than numpy.
"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from predictors.arrays import Integers
from predictors.corpora import IGNORED
from predictors.learner.ability import Learner


class Cohort(NamedTuple):
    """None stands for what is unknown, and for what the model does not read."""

    level: str | None = None
    language: str | None = None
    lookup_rate: float | None = None


@dataclass(frozen=True)
class Cohorts:
    """The cohorts that a model tells apart. By default, everyone is in the same one.

    `levels` holds CEFR levels or bands. A model with `rates` reads the exact look-up rate, and the
    site stores its scores at those rates alone.
    """

    levels: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    rates: tuple[float, ...] = ()

    def of(self, learner: Learner, lookup_rate: float | None = None) -> Cohort:
        return Cohort(
            next((level for level in self.levels if (learner.level or "").startswith(level)), None),
            learner.language if learner.language in self.languages else None,
            lookup_rate if self.rates else None,
        )

    def stored(self) -> list[Cohort]:
        """List the cohorts that an article is scored for. The first one says nothing."""
        choices = product((None, *self.levels), (None, *self.languages), (None, *self.rates))
        return [Cohort(*choice) for choice in choices]

    def number(self, cohort: Cohort) -> int:
        """Return the place in `stored` of this cohort, or of the one with the nearest rate."""
        if (rate := cohort.lookup_rate) is not None:
            cohort = cohort._replace(lookup_rate=min(self.rates, key=lambda r: abs(r - rate)))
        return self.stored().index(cohort)

    def to_json(self) -> dict[str, Any]:
        return {name: list(values) for name, values in asdict(self).items()}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Cohorts":
        return cls(**{name: tuple(values) for name, values in fields.items()})


def count_labels(labels: Integers) -> tuple[int, int]:
    """Count the words that were looked up, and those that were seen."""
    return int(np.count_nonzero(labels == 1)), int(np.count_nonzero(labels != IGNORED))


def lookup_rate(counts: Iterable[tuple[int, int]]) -> float | None:
    """Return the share of words looked up, from `count_labels` of each earlier reading."""
    clicks, seen = np.array([(0, 0), *counts]).sum(axis=0)
    return float(clicks / seen) if seen else None
