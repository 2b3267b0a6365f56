"""The `gloss` model: sense counts, weighed with a frozen encoder's match of sentence and gloss."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.errors import InputError
from predictors.files import write_json
from predictors.ml import SMALL_ENCODER, Kind, Progress, needing_torch
from predictors.senses.evidence import NAMES, evidence
from predictors.senses.interface import Answered, Question

if TYPE_CHECKING:
    from predictors.senses.vectors import Vectors

_FILE = "weights.json"
_PENALTY = 10.0
# Later meanings are so seldom right that weighing them costs time and gains nothing.
_MOST_MEANINGS = 10


@dataclass(frozen=True)
class GlossSettings:
    encoder: str = SMALL_ENCODER


@dataclass(frozen=True)
class GlossModel:
    encoder: str
    vectors: "Vectors"
    weights: Floats

    def chances(self, questions: Sequence[Question]) -> list[Floats]:
        found = [np.zeros(len(question.meanings)) for question in questions]
        for chances, rows in zip(found, _evidence(self.vectors, questions), strict=True):
            logits = rows @ self.weights
            odds = np.exp(logits - logits.max())
            chances[: len(odds)] = odds / odds.sum()
        return list(found)

    def write(self, folder: Path) -> None:
        weights = dict(zip(NAMES, self.weights.round(4).tolist(), strict=True))
        write_json(folder / _FILE, {"encoder": self.encoder, "weights": weights})


def fit_weights(rows: Floats, right: Flags, starts: Integers) -> Floats:
    """Fit a softmax over each question's rows, which begin at `starts`. Any right row will do."""
    from scipy.optimize import minimize

    sizes = np.diff([*starts, len(rows)])
    question = np.repeat(np.arange(len(starts)), sizes)
    centred = rows - (np.add.reduceat(rows, starts) / sizes[:, None])[question]
    spread = centred.std(axis=0).clip(1e-3)
    design = centred / spread

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = np.exp(design @ weights)
        total, good = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        pulls = odds / total[question] - odds * right / good[question]
        misfit = np.log(total / good).sum() + _PENALTY * weights @ weights / 2
        return misfit, design.T @ pulls + _PENALTY * weights

    found: Floats = minimize(loss, np.zeros(len(spread)), jac=True, method="L-BFGS-B").x / spread
    return found


def _evidence(vectors: "Vectors", questions: Sequence[Question]) -> list[Floats]:
    return evidence(vectors, [q._replace(meanings=q.meanings[:_MOST_MEANINGS]) for q in questions])


def _vectors(encoder: str) -> "Vectors":
    with needing_torch("gloss", instead="light"):
        from predictors.senses.vectors import Vectors
    return Vectors(encoder)


def _train(examples: Sequence[Answered], settings: GlossSettings, progress: Progress) -> GlossModel:
    progress(f"Reading the sentences and glosses of {len(examples):,} words")
    vectors = _vectors(settings.encoder)
    questions, answers = zip(*examples, strict=True)
    usable = [
        (rows, np.isin(range(len(rows)), list(right)))
        for rows, right in zip(_evidence(vectors, questions), answers, strict=True)
        if min(right, default=len(rows)) < len(rows)
    ]
    if not usable:
        raise InputError("No right answer is among the ten commonest senses of its word.")
    tables, flags = zip(*usable, strict=True)
    starts = np.cumsum([0, *map(len, tables[:-1])])
    weights = fit_weights(np.vstack(tables), np.concatenate(flags), starts)
    return GlossModel(settings.encoder, vectors, weights)


def _read(folder: Path) -> GlossModel:
    fields = json.loads((folder / _FILE).read_bytes())
    weights = np.array([fields["weights"][name] for name in NAMES], dtype=float)
    return GlossModel(fields["encoder"], _vectors(fields["encoder"]), weights)


KIND = Kind.of(GlossSettings, _train, _read)
