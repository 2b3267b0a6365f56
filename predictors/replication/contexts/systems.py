"""The systems. Each learns from some examples and scores others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import log1p
from typing import Any

import numpy as np

from predictors.arrays import Floats
from predictors.contexts import CONTEXTS
from predictors.contexts.interface import Context, Rated, feature_rows
from predictors.contexts.neighbours import repeats
from predictors.learning.progress import Progress
from predictors.learning.settings import NoSettings, require
from predictors.replication.contexts import prompted

System = Callable[[Sequence[Rated], Sequence[Context], Any, Progress], Floats]


@dataclass(frozen=True)
class BagSettings:
    least_count: int = 6

    def __post_init__(self) -> None:
        require(self.least_count > 0, "least_count must be above 0")


def context_words(context: Context) -> list[str]:
    own, tokens = set(repeats(context.target)), context.target.document.tokens
    return [t.text.lower() for place, t in enumerate(tokens) if t.is_word and place not in own]


def _average(train: Sequence[Rated], wanted: Sequence[Context], *_: object) -> Floats:
    return np.full(len(wanted), _scores(train).mean())


def _length(train: Sequence[Rated], wanted: Sequence[Context], *_: object) -> Floats:
    return _least_squares(
        train, wanted, lambda some: [[log1p(len(context_words(c)))] for c in some]
    )


def _linear(train: Sequence[Rated], wanted: Sequence[Context], *_: object) -> Floats:
    return _least_squares(train, wanted, feature_rows)


def _least_squares(
    train: Sequence[Rated], wanted: Sequence[Context], columns: Callable[[Sequence[Context]], Any]
) -> Floats:
    from sklearn.linear_model import LinearRegression

    line = LinearRegression().fit(columns([each.context for each in train]), _scores(train))
    return np.asarray(line.predict(columns(wanted)))


def _bag_of_words(
    train: Sequence[Rated], wanted: Sequence[Context], settings: BagSettings, progress: Progress
) -> Floats:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import Ridge

    counter = CountVectorizer(analyzer=context_words)
    counts = counter.fit_transform([each.context for each in train])
    common = np.flatnonzero(np.asarray(counts.sum(axis=0)) >= settings.least_count)
    if not len(common):
        return _average(train, wanted)
    ridge = Ridge().fit(counts[:, common], _scores(train))
    return np.asarray(ridge.predict(counter.transform(wanted)[:, common]))


def _library(kind: str) -> tuple[type, System]:
    def system(
        train: Sequence[Rated], wanted: Sequence[Context], settings: Any, progress: Progress
    ) -> Floats:
        model = CONTEXTS.kinds[kind].train(train, settings, progress)
        return np.array([each.score for each in model.assess(wanted)])

    return CONTEXTS.kinds[kind].settings, system


def _scores(examples: Sequence[Rated]) -> Floats:
    return np.array([example.score for example in examples])


SYSTEMS: dict[str, tuple[type, System]] = {
    "average": (NoSettings, _average),
    "length": (NoSettings, _length),
    "bag_of_words": (BagSettings, _bag_of_words),
    "linear": (NoSettings, _linear),
    "prompted": (prompted.Prompting, prompted.ask),
    **{kind: _library(kind) for kind in CONTEXTS.kinds},
}
