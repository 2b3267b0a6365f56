"""Optuna's search for the settings with the best dev AUC, resumable after a kill.

The list of finished trials is the whole state. Each proposal follows from that list and a seed, so
an interrupted trial is proposed again, and carries on from its checkpoint.
"""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from predictors.corpora import Record
from predictors.errors import InputError
from predictors.evaluation import workspace
from predictors.evaluation.recipes import Range, Recipe, Space, require_research_extra
from predictors.evaluation.subsets import require_both_classes
from predictors.files import fingerprint, write_json
from predictors.lookup import partition, score_records
from predictors.lookup.examples import tagged
from predictors.lookup.model import labelled_tokens
from predictors.ml import Progress
from predictors.ml.metrics import Ranking

TRIALS = 20
BEST = "best"
_LOG = "search.json"


class Trial(NamedTuple):
    """A trial whose training diverged has no AUC, and counts as the worst."""

    settings: dict[str, float]
    auc: float | None


def search_settings(
    recipe: Recipe,
    space: Space,
    train: Sequence[Record],
    dev: Sequence[Record],
    folder: Path,
    trials: int = TRIALS,
    progress: Progress = lambda message: None,
) -> list[Trial]:
    """Go on until `trials` have finished. The best one's model is left in `folder / BEST`."""
    require_research_extra("optuna")
    identity = recipe.identity() | {
        "space": {name: span._asdict() for name, span in space.items()},
        "train": workspace.fingerprint_records(train),
        "dev": workspace.fingerprint_records(dev),
    }
    with workspace.claim(folder, "search"):
        done = _resume(folder, identity)
        if len(done) < trials:
            train, dev = tagged(train), tagged(dev)
        while len(done) < trials:
            settings = propose(space, done)
            progress(f"Trial {len(done) + 1} of {trials}: {format_settings(settings)}")
            scratch = _scratch(folder, identity, len(done), settings)
            auc = _attempt(recipe.changed(settings), train, dev, scratch, done, progress)
            progress("Training diverged" if auc is None else f"Dev AUC {100 * auc:.2f}")
            done.append(Trial(settings, auc))
            log = {"search": identity, "trials": [trial._asdict() for trial in done]}
            write_json(folder / _LOG, log)
            _settle(folder, scratch)
    if all(trial.auc is None for trial in done):
        raise InputError("Training diverged in every trial. Lower the learning rate's range.")
    return done


def best_trial(trials: Sequence[Trial]) -> Trial:
    return max(trials, key=lambda trial: -1 if trial.auc is None else trial.auc)


def format_settings(settings: dict[str, float]) -> str:
    return " ".join(f"{name}={value:.6g}" for name, value in settings.items())


def propose(space: Space, done: Sequence[Trial]) -> dict[str, float]:
    import optuna

    def distribution(span: Range) -> optuna.distributions.BaseDistribution:
        low, high, step, log = span
        if isinstance(low, int):
            return optuna.distributions.IntDistribution(low, int(high), log, int(step or 1))
        return optuna.distributions.FloatDistribution(low, high, log, step)

    distributions = {name: distribution(space[name]) for name in sorted(space)}
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.TPESampler(seed=len(done))
    study = optuna.create_study(direction="maximize", sampler=sampler)
    study.add_trials(
        optuna.trial.create_trial(params=settings, distributions=distributions, value=auc or 0.0)
        for settings, auc in done
    )
    return study.ask(distributions).params


def _attempt(
    recipe: Recipe,
    train: Sequence[Record],
    dev: Sequence[Record],
    scratch: Path,
    done: Sequence[Trial],
    progress: Progress,
) -> float | None:
    """The dev AUC. A model that beats the trials so far is saved in `scratch`."""
    shutil.rmtree(scratch / BEST, ignore_errors=True)
    try:
        model = recipe.train(train, scratch / "checkpoints", progress)
    except InputError as error:
        # Any other failure is not the settings' doing, so it stops the search uncounted.
        if "diverged" in str(error):
            return None
        raise
    dev, fitted = partition(dev, model.fitted_on)
    if fitted:
        progress(f"Leaving out {len(fitted):,} dev readings that the model was fitted on")
        require_both_classes(dev, "What is left of the dev set")
    clicked, scores = labelled_tokens(dev, score_records(model, dev, [*train, *fitted]))
    auc = Ranking(clicked, scores).auc() if np.isfinite(scores).all() else None
    if auc is not None and all(trial.auc is None or auc > trial.auc for trial in done):
        model.save(scratch / BEST)
    return auc


def _resume(folder: Path, identity: dict[str, Any]) -> list[Trial]:
    if not (log := workspace.read_json(folder / _LOG)):
        return []
    earlier = log["search"]
    if changed := [name for name in earlier | identity if earlier.get(name) != identity.get(name)]:
        raise InputError(
            f"{folder} holds a search with other {' and '.join(changed)}, and its trials cannot "
            "be mixed with these. Name a new folder, or put back what was changed."
        )
    done = [Trial(**trial) for trial in log["trials"]]
    _settle(folder, _scratch(folder, identity, len(done) - 1, done[-1].settings))
    return done


def _scratch(folder: Path, identity: dict[str, Any], number: int, settings: object) -> Path:
    """Named for all that the trial depends on, so that it takes up no other's checkpoint."""
    return folder / f"trial-{number + 1}-{fingerprint([identity, settings])}"


def _settle(folder: Path, scratch: Path) -> None:
    """Keep a logged trial's model if it saved one. This is safe to repeat after a kill."""
    if (scratch / BEST).exists():
        shutil.rmtree(folder / BEST, ignore_errors=True)
        (scratch / BEST).rename(folder / BEST)
    shutil.rmtree(scratch, ignore_errors=True)
