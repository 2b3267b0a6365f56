"""Train a model of any kind: set learners and highlights aside, fit, then personalise."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from predictors.arrays import Floats
from predictors.corpora import Record, as_evidence
from predictors.errors import InputError
from predictors.learner import PersonalStep
from predictors.lookup.examples import Examples, gather_examples
from predictors.lookup.model import KINDS, LookupModel, measure_by_band, score_records
from predictors.lookup.personalisation import fit_personal_step, run_pilot
from predictors.lookup.provenance import Provenance, parent_folder, partition
from predictors.ml import Progress, logit, sigmoid
from predictors.ml.kinds import Options
from predictors.ml.metrics import best_threshold, measure
from predictors.ml.settings import make_settings
from predictors.text import ANALYSER_VERSION


def train_model(
    kind: str,
    train: Sequence[Record],
    dev: Sequence[Record] = (),
    *,
    settings: Mapping[str, Any] | None = None,
    encoder: str | None = None,
    norms: Path | None = None,
    init_from: Path | None = None,
    checkpoints: Path | None = None,
    progress: Progress = lambda message: None,
) -> LookupModel:
    """Fit on `train` alone. `dev` is only measured, for the manifest."""
    chosen = check_options(kind, settings, encoder=encoder, norms=norms, init_from=init_from)
    trainer = KINDS[kind].prepare(Options(chosen, progress, encoder, norms, init_from, checkpoints))
    fitted_on = Provenance.of(train)
    if parent := parent_folder(init_from, encoder):
        fitted_on |= Provenance.read(parent)
    train = as_evidence(train)
    progress(f"Training {kind} on {len(train):,} readings")
    is_personal = KINDS[kind].personal
    examples = gather_examples(train, keep_repeats=not is_personal)
    highlight_offset, offsets = run_pilot(examples)
    fit = trainer(examples, offsets if is_personal else highlight_offset * examples.highlighted)

    personal, threshold, metrics = PersonalStep(highlight_offset), 0.5, {}
    if fit.logits is not None:
        scores = sigmoid(fit.logits)
        if is_personal:
            progress("Fitting the personal step")
            personal, scores = fit_personal_step(examples, fit.logits, highlight_offset)
        threshold = best_threshold(_unprompted(examples, scores, highlight_offset), scores)
        name = "out_of_fold" if is_personal else "train"
        metrics[name] = measure(examples.labels == 1, scores, threshold)

    metadata = _describe(examples, asdict(chosen) | fit.parameters) | {"metrics": metrics}
    model = LookupModel(kind, fit.scorer, personal, threshold, metadata, fitted_on)
    dev, also_fitted = partition(dev, fitted_on)
    if also_fitted:
        progress(f"Leaving out {len(also_fitted):,} dev readings that the model was fitted on")
    if dev:
        progress(f"Scoring {len(dev):,} dev readings")
        cut = None if fit.logits is None else threshold
        history = [*train, *also_fitted]
        metrics["dev"] = measure_by_band(dev, score_records(model, dev, history), cut)
    return model


def check_options(kind: str, settings: Mapping[str, Any] | None = None, **inputs: object) -> Any:
    """Refuse what this kind does not take, and return its settings."""
    if kind not in KINDS:
        raise InputError(f"There is no kind of model called {kind!r}. Choose {', '.join(KINDS)}.")
    for name, value in inputs.items():
        if value and name not in KINDS[kind].inputs:
            option = f"--{name.replace('_', '-')}"
            takers = ", ".join(other for other in KINDS if name in KINDS[other].inputs)
            raise InputError(
                f"{kind} takes no {option}. Drop it, or train a kind that does: {takers}."
            )
    return make_settings(KINDS[kind].settings, settings or {})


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
