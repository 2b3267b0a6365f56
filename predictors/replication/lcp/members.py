"""The members of the stack, and CompLex in folds for them to learn from and predict.

Test scores are kept apart, where no member can reach them.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.complexity import Target, deepblue, features
from predictors.complexity.interface import Rated, cwi_examples, rescaled, target_of
from predictors.corpora.complex import Line
from predictors.corpora.tabs import in_or_beside
from predictors.errors import InputError
from predictors.files import fingerprint
from predictors.lexicon import word_zipf
from predictors.lexicon.norms import Ratings, all_ratings
from predictors.lexicon.word_features import COUNTS, word_feature_names
from predictors.ml import SMALL_ENCODER, Progress, needing_torch
from predictors.ml.training import folds_by
from predictors.text import Token

TEST = -1
Predictor = Callable[[Integers, Integers], Floats]
Part = Literal["words", "phrases", "both"]
# The kernel's noise: of one rating, and shared by all the ratings of one word.
_NOISE, _WORD_NOISE = 0.4, 0.1
_REACH = 8
_MOST_DEVIATIONS = 5


@dataclass(frozen=True)
class Data:
    """The training lines and then the test lines, whose fold is `TEST` and whose score is NaN."""

    folder: Path
    norms: Path | None
    lines: list[Line]
    folds: Integers

    @classmethod
    def of(
        cls, folder: Path, norms: Path | None, train: list[Line], test: list[Line], count: int
    ) -> "Data":
        # No word of the test set is in the training set, so the folds keep words apart too.
        folds = folds_by([_text(line).lower() for line in train], count, "different targets")
        lines = [*train, *(line._replace(score=None) for line in test)]
        return cls(folder, norms, lines, np.array([*folds, *[TEST] * len(test)]))

    @cached_property
    def targets(self) -> list[Target]:
        return [target_of(line) for line in self.lines]

    @cached_property
    def scores(self) -> Floats:
        return np.array([line.score for line in self.lines], dtype=float)

    def rows_of(self, part: str) -> Flags:
        """Flag the rows of one part: `words`, `phrases` or `both`."""
        phrases = np.array([" " in _text(line) for line in self.lines])
        return {"words": ~phrases, "phrases": phrases, "both": np.ones_like(phrases)}[part]

    @cached_property
    def ratings(self) -> dict[str, Ratings]:
        return all_ratings(self.norms)

    @cached_property
    def cwi_folder(self) -> Path:
        if (folder := in_or_beside(self.folder, "cwi2018")) is None:
            raise InputError(f"A system trains on CWI 2018. Put a folder cwi2018 in {self.folder}.")
        return folder

    @cached_property
    def cwi(self) -> list[Rated]:
        return cwi_examples(self.cwi_folder)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint([self.lines, self.folds.tolist()])


def _text(line: Line) -> str:
    return line.sentence[line.start : line.end]


@dataclass(frozen=True)
class Baseline:
    train_on: Part = "both"


@dataclass(frozen=True)
class Features(features.Boosting):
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
    blocks = [features.feature_columns(data.targets), features.genre_columns(data.targets)]
    if settings.norms:
        blocks += [np.nan_to_num(_ratings(data, words), nan=-1).round(2) for words in _ends(data)]
    columns = np.hstack(blocks, dtype=np.float32)

    def predict(train: Integers, wanted: Integers) -> Floats:
        return features.boost(columns[train], data.scores[train], settings).predict(columns[wanted])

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
        (0.1, features.genre_columns(data.targets)),
        (0.03, data.rows_of("phrases")[:, None].astype(float)),
    ]
    kernel = gaussian_kernel(blocks)
    _, words = np.unique([each.span.text.lower() for each in data.targets], return_inverse=True)
    kernel[words[:, None] == words] += _WORD_NOISE
    return lambda train, wanted: posterior_mean(kernel, train, data.scores[train], wanted, _NOISE)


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
    return list(zip(*(features.extremes(target.span) for target in data.targets), strict=True))


def _ratings(data: Data, words: tuple[Token, ...]) -> Floats:
    tables = [
        np.array([table.of(w.text, w.lemma) for w in words]) for table in data.ratings.values()
    ]
    return np.hstack([np.empty((len(words), 0)), *tables])


def _smooth_columns(data: Data, words: tuple[Token, ...], norms: bool) -> Floats:
    """With long tails on a log scale, and flags for the ratings that are missing."""
    columns = features.word_columns(words)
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


def encoder_blocks(name: str, targets: Sequence[Target]) -> tuple[Floats, Floats, Floats]:
    """Return mean states of the target alone, of the target in context, and of that context."""
    with needing_torch("kernel", instead="features"):
        from predictors.ml.reader import Reader
    reader = Reader(name)
    low, high = max(reader.depth // 3, 1), max(2 * reader.depth // 3, 1)

    # Some tokenizers take a word with no space before it for the end of another.
    texts, rows = np.unique([f" {target.span.text}" for target in targets], return_inverse=True)
    alone = np.zeros((len(texts), 3 * reader.width), np.float32)
    pieces = [reader.cropped(each) for each in reader.split(texts.tolist())]
    for index, states in reader.states(pieces, [low, high, reader.depth - 1]):
        alone[index] = _mean(states[:, 1:-1]).ravel()

    spans = [target.span.within(target.span.sentence(_REACH)) for target in targets]
    whole = reader.split([span.document.text for span in spans])
    pieces = [reader.cropped(p, span.characters[0]) for p, span in zip(whole, spans, strict=True)]
    in_context, context = np.zeros((2, len(spans), reader.width), np.float32)
    for index, states in reader.states(pieces, [low, high]):
        context[index] = _mean(states)[0]
        in_context[index] = _mean(states[:, pieces[index].covering(*spans[index].characters)])[1]
    return alone[rows], in_context, context


def _mean(states: Floats) -> Floats:
    means: Floats = states.sum(axis=1) / max(states.shape[1], 1)
    return means


def standardised(block: Floats) -> Floats:
    """Scale rows to a mean square length of 1. A missing value becomes its column's mean."""
    known = np.ma.masked_invalid(np.asarray(block, np.float32))
    centred = (known - known.mean(axis=0)).filled(0)
    scaled = (centred / (centred.std(axis=0) + 1e-6)).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
    return np.asarray(scaled / np.sqrt(block.shape[1]), np.float32)


def gaussian_kernel(blocks: Iterable[tuple[float, Floats]]) -> Floats:
    """Compute the kernel between all rows, on a weighted sum of each block's square distance."""
    points = np.hstack([weight**0.5 * standardised(block) for weight, block in blocks])
    lengths = np.square(points).sum(axis=1)
    kernel: Floats = points @ points.T
    kernel *= 2
    kernel -= lengths
    kernel -= lengths[:, None]
    kernel /= 4
    return np.exp(kernel, out=kernel)


def posterior_mean(
    kernel: Floats, train: Integers, targets: Floats, wanted: Integers, noise: float
) -> Floats:
    """Predict the rows `wanted` by a Gaussian process, given the `targets` of the rows `train`."""
    from scipy.linalg import cho_factor, cho_solve

    among = kernel[np.ix_(train, train)]
    among[np.diag_indices(len(train))] += noise
    weights = cho_solve(cho_factor(among, overwrite_a=True), targets - targets.mean())
    means: Floats = kernel[np.ix_(wanted, train)] @ weights + targets.mean()
    return means
