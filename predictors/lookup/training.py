"""Train a model of any kind: set learners and highlights aside, fit, then personalise."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import numpy as np

from predictors.arrays import Floats
from predictors.corpora.dlu import Record
from predictors.errors import InputError
from predictors.evaluation.bands import measure_by_band
from predictors.evaluation.metrics import best_threshold, measure
from predictors.lookup.examples import Examples, gather
from predictors.lookup.interface import Options, Progress
from predictors.lookup.logistic import logit, sigmoid
from predictors.lookup.model import KINDS, LookupModel
from predictors.lookup.personal import PersonalStep
from predictors.lookup.personal_fit import fit_personal_step
from predictors.lookup.pilot import run_pilot
from predictors.lookup.scoring import score_records
from predictors.text import ANALYSER_VERSION


def train_model(
    kind: str,
    train: Sequence[Record],
    dev: Sequence[Record] = (),
    *,
    encoder: str | None = None,
    progress: Progress = lambda message: None,
) -> LookupModel:
    """Fit on `train` alone. `dev` is only measured, for the manifest."""
    if kind not in KINDS:
        raise InputError(f"There is no kind of model called {kind!r}. Choose {', '.join(KINDS)}.")
    trainer = KINDS[kind].prepare(Options(encoder, progress))
    progress(f"Training {kind} on {len(train):,} readings")
    examples = gather(train)
    pilot = run_pilot(examples)
    fit = trainer(examples, pilot.offsets)

    if KINDS[kind].personal:
        progress("Fitting the personal step")
        personal, scores = fit_personal_step(examples, fit.unseen_logits, pilot.highlight_offset)
    else:
        personal = PersonalStep(pilot.highlight_offset)
        scores = sigmoid(fit.unseen_logits[examples.tokens])
    threshold = best_threshold(_unprompted(examples, scores, pilot.highlight_offset), scores)

    metrics = {"out_of_fold": measure(examples.labels == 1, scores, threshold)}
    model = LookupModel(kind, fit.scorer, personal, threshold, _describe(examples, fit.parameters))
    model.metadata["metrics"] = metrics
    if dev:
        progress(f"Scoring {len(dev):,} dev readings")
        dev_scores = score_records(model, dev, history=train)
        model.metadata["metrics"]["dev"] = measure_by_band(dev, dev_scores, threshold)
    return model


def _unprompted(examples: Examples, scores: Floats, highlight_offset: float) -> Floats:
    """The labels, with a highlighted click counted by its chance of happening anyway."""
    share = scores / sigmoid(logit(scores) + highlight_offset)
    return np.where(examples.highlighted, share, 1.0) * examples.labels


def _describe(examples: Examples, parameters: dict[str, Any]) -> dict[str, Any]:
    libraries = ["numpy", "scikit-learn", "wordfreq", "wn"]
    libraries += ["torch", "transformers"] if "encoder" in parameters else []
    return {
        "parameters": parameters,
        "data_cutoff": None,
        "data": {
            "readings": len(examples.records),
            "learners": len({record.user_id for record in examples.records}),
            "texts": len(examples.documents),
        },
        "libraries": {"analyser": ANALYSER_VERSION} | {name: version(name) for name in libraries},
    }
