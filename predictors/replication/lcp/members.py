"""The members of the stack. Each learns from some rows and predicts for others."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from predictors.arrays import Floats, Integers
from predictors.complexity import deepblue
from predictors.complexity.data import rescaled
from predictors.complexity.features import extremes, feature_columns, genre_columns, word_columns
from predictors.complexity.interface import Rated
from predictors.complexity.trees import Boosting, boost
from predictors.learning import kernels
from predictors.learning.progress import Progress
from predictors.learning.schedule import SMALL_ENCODER
from predictors.lexicon.word_features import COUNTS, word_feature_names, word_zipf
from predictors.replication.lcp.data import TEST, Data
from predictors.replication.lcp.vectors import encoder_blocks
from predictors.text.document import Token

Predictor = Callable[[Integers, Integers], Floats]
Part = Literal["words", "phrases", "both"]

# The kernel's noise: of one rating, and shared by all the ratings of one word.
_NOISE, _WORD_NOISE = 0.4, 0.1


@dataclass(frozen=True)
class Baseline:
    train_on: Part = "both"


@dataclass(frozen=True)
class Features(Boosting):
    train_on: Part = "both"
    norms: bool = True


@dataclass(frozen=True)
class Kernel:
    train_on: Part = "both"
    norms: bool = True
    encoder: str = SMALL_ENCODER


@dataclass(frozen=True)
class FineTuned(deepblue.DeepBlueSettings):
    train_on: Part = "both"
    pseudo_labels: bool = False
    cwi: bool = False


def _frequency_and_length(data: Data, settings: Baseline, progress: Progress) -> Predictor:
    texts = [target.span.text for target in data.targets]
    design = np.array([(1, word_zipf(text), len(text), " " in text) for text in texts], dtype=float)
    return lambda train, wanted: (
        design[wanted] @ np.linalg.lstsq(design[train], data.scores[train])[0]
    )


def _features(data: Data, settings: Features, progress: Progress) -> Predictor:
    blocks = [feature_columns(data.targets), genre_columns(data.targets)]
    if settings.norms:
        blocks += [np.nan_to_num(_ratings(data, words), nan=-1).round(2) for words in _ends(data)]
    columns = np.hstack(blocks, dtype=np.float32)

    def predict(train: Integers, wanted: Integers) -> Floats:
        return boost(columns[train], data.scores[train], settings).predict(columns[wanted])

    return predict


def _kernel(data: Data, settings: Kernel, progress: Progress) -> Predictor:
    """A Gaussian process on word features and a frozen encoder's view of the word and sentence."""
    rarest, commonest = (_smooth_columns(data, words, settings.norms) for words in _ends(data))
    progress(f"Reading {len(data.targets):,} targets with {settings.encoder}")
    alone, in_context, context = encoder_blocks(settings.encoder, data.targets)
    blocks = [
        (0.5, rarest),
        (0.2, commonest),
        (0.25, alone),
        (0.25, in_context),
        (0.05, context),
        (0.1, genre_columns(data.targets)),
        (0.03, data.rows_of("phrases")[:, None].astype(float)),
    ]
    kernel = kernels.likeness(blocks)
    _, words = np.unique([each.span.text.lower() for each in data.targets], return_inverse=True)
    kernel[words[:, None] == words] += _WORD_NOISE
    return lambda train, wanted: kernels.posterior_mean(
        kernel, train, data.scores[train], wanted, _NOISE
    )


def _fine_tuned(data: Data, settings: FineTuned, progress: Progress) -> Predictor:
    unlabelled = np.flatnonzero((data.folds == TEST) & data.rows_of(settings.train_on))

    def predict(train: Integers, wanted: Integers) -> Floats:
        examples = [Rated(data.targets[row], data.scores[row]) for row in train]
        if settings.cwi:
            examples += rescaled(data.cwi, onto=examples)
        model = deepblue.KIND.train(examples, settings, progress)
        if settings.pseudo_labels and len(unlabelled):
            # This fold's own model labels them, so nothing of its held-out rows comes back in.
            targets = [data.targets[row] for row in unlabelled]
            examples += map(Rated, targets, model.scores(targets))
            model = deepblue.KIND.train(examples, settings, progress)
        scores: Floats = model.scores([data.targets[row] for row in wanted])
        return scores

    return predict


def _ends(data: Data) -> list[tuple[Token, ...]]:
    return list(zip(*(extremes(target.span) for target in data.targets), strict=True))


def _ratings(data: Data, words: tuple[Token, ...]) -> Floats:
    tables = [
        np.array([table.of(w.text, w.lemma) for w in words]) for table in data.ratings.values()
    ]
    return np.hstack([np.empty((len(words), 0)), *tables])


def _smooth_columns(data: Data, words: tuple[Token, ...], norms: bool) -> Floats:
    """With long tails on a log scale, and flags for the ratings that are missing."""
    columns = word_columns(words)
    counts = [word_feature_names().index(name) for name in COUNTS]
    columns[:, counts] = np.log1p(columns[:, counts])
    if not norms or not data.ratings:
        return columns
    ratings = _ratings(data, words)
    names = [name for table in data.ratings.values() for name in table.columns]
    counted = [name == "SUBTLEX" for name in names]
    ratings[:, counted] = np.log1p(ratings[:, counted].clip(0))
    missing = np.isnan(
        ratings[:, [names.index(table.columns[0]) for table in data.ratings.values()]]
    )
    return np.hstack([columns, ratings, missing])


MEMBERS: dict[str, tuple[type, Callable[[Data, Any, Progress], Predictor]]] = {
    "baseline": (Baseline, _frequency_and_length),
    "features": (Features, _features),
    "kernel": (Kernel, _kernel),
    "deepblue": (FineTuned, _fine_tuned),
}
