"""Train and score a config's systems in turn, skipping work that their folders already hold.

A system that cannot run does not stop the others.
"""

import shutil
import time
import traceback
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from predictors.arrays import Floats
from predictors.errors import InputError
from predictors.evaluation import Recipe, best_trial, search_settings
from predictors.evaluation.report import chosen_threshold
from predictors.evaluation.search import BEST
from predictors.evaluation.subsets import sample
from predictors.evaluation.workspace import read_json
from predictors.files import fingerprint, write_json
from predictors.lookup import KINDS, load_model, score_records
from predictors.ml import MANIFEST, Progress
from predictors.replication.dlu.config import (
    Config,
    Data,
    System,
    earlier_files,
    main_folder,
    read_data,
)

MODEL = "model"


class Scored(NamedTuple):
    """`scores` maps the place of each reading that was scored to its tokens' probabilities."""

    scores: dict[int, Floats]
    threshold: float | None
    counts: dict[str, int]
    seconds: float


class Finished(NamedTuple):
    training: dict[str, Any]
    sets: dict[str, Scored]


@dataclass
class Job:
    """`recipe` is the system's, with its norms and its parent's folder filled in."""

    system: System
    recipe: Recipe
    data: Data
    folder: Path
    progress: Progress

    def run(self) -> Finished:
        if not self._is_trained():
            self._train()
        for name in self.data.sets:
            if not self._is_scored(name):
                self._score(name)
        return self.read()

    def is_finished(self) -> bool:
        return self._is_trained() and all(map(self._is_scored, self.data.sets))

    def read(self) -> Finished:
        manifest, sets = self._manifest(), {}
        for name in self.data.sets:
            saved = read_json(self._scores_path(name))
            scores = dict(zip(saved["readings"], map(np.array, saved["scores"]), strict=True))
            sets[name] = Scored(scores, saved["threshold"], saved["counts"], saved["seconds"])
        training = {name: manifest[name] for name in ("parameters", "libraries")}
        return Finished(training | manifest["replication"], sets)

    @cached_property
    def _inputs(self) -> str:
        """All that training depends on, but for the number of trials, which may grow."""
        space, files = self.system.space, self.data.fingerprints
        return fingerprint([self.recipe.identity(), files["train"], space, space and files["dev"]])

    def _training_fingerprint(self) -> str:
        return fingerprint([self._inputs, self.system.space and self.system.trials])

    def _scoring_fingerprint(self, name: str) -> str:
        files = [self.data.fingerprints[each] for each in (name, *earlier_files(name))]
        return fingerprint([self._manifest(), files, self.system.most_readings])

    def _manifest(self) -> dict[str, Any]:
        return read_json(self.folder / MODEL / MANIFEST)

    def _scores_path(self, name: str) -> Path:
        return self.folder / "scores" / f"{name}.json"

    def _is_trained(self) -> bool:
        stamp = self._manifest().get("replication", {})
        return bool(stamp.get("fingerprint") == self._training_fingerprint())

    def _is_scored(self, name: str) -> bool:
        saved = read_json(self._scores_path(name))
        return saved.get("fingerprint") == self._scoring_fingerprint(name)

    def _train(self) -> None:
        train, checkpoints = self.data.tagged("train"), self.folder / "checkpoints"
        stamp: dict[str, Any] = {"fingerprint": self._training_fingerprint()}
        if space := self.system.space:
            dev, place = self.data.tagged("dev"), self.folder / f"search-{self._inputs}"
            trials = search_settings(
                self.recipe, space, train, dev, place, self.system.trials, self.progress
            )
            stamp["search"] = {"trials": len(trials), "best": best_trial(trials)._asdict()}
            model = load_model(place / BEST)
        else:
            model = self.recipe.train(train, checkpoints / self._inputs, self.progress)
        model.metadata["replication"] = stamp
        model.save(self.folder / MODEL)
        shutil.rmtree(checkpoints, ignore_errors=True)

    def _score(self, name: str) -> None:
        # Loaded afresh, so that its counts are of this set alone.
        model, records = load_model(self.folder / MODEL), self.data.tagged(name)
        history = [each for file in earlier_files(name) for each in self.data.tagged(file)]
        chosen = sample(records, self.system.most_readings)
        if name in ("dev", "test"):  # The model that it started from may have met them.
            fitted = model.fitted_on.includes(records)
            if not (chosen := [at for at in chosen if not fitted[at]]):
                raise InputError(f"It was fitted on every reading of {name}.")
        self.progress(f"Scoring {len(chosen):,} readings of {name}")
        started = time.monotonic()
        scores = score_records(model, [records[at] for at in chosen], records + history)
        if not all(np.isfinite(each).all() for each in scores):
            raise InputError("Its scores are not numbers: training diverged. Change its settings.")
        saved = {
            "fingerprint": self._scoring_fingerprint(name),
            "threshold": chosen_threshold(model),
            "counts": model.report(),
            "seconds": round(time.monotonic() - started, 1),
            "readings": chosen,
            "scores": [each.tolist() for each in scores],
        }
        write_json(self._scores_path(name), saved, indent=None)


class Unfinished(NamedTuple):
    status: Literal["failed", "not run"]
    cause: str


Outcomes = dict[str, Finished | Unfinished]


class Plan(NamedTuple):
    """`data` lacks the optional folders that are absent. `wanted` names the systems to run."""

    config: Config
    data: Mapping[str, Data]
    norms: Path | None
    wanted: Collection[str]


def make_plan(config: Config, root: Path, norms: Path | None, only: Collection[str] = ()) -> Plan:
    """Read and check all the data, so that no mistake comes to light after hours of training."""
    if unknown := [name for name in only if name not in config.systems]:
        names = ", ".join(config.systems)
        raise InputError(f"The config has no system called {unknown[0]!r}. It has {names}.")
    if norms and not norms.exists():
        raise InputError(f"There is no folder {norms}. Give --norms the folder of the ratings.")
    wanted = set(only or config.systems)
    for system in reversed(config.systems.values()):
        if system.name in wanted and system.parent:
            wanted.add(system.parent)
    optional = [name for name in config.optional_data if name not in _data_of(config, only)]
    data = {}
    for name in _data_of(config, config.systems):
        folder = root / Path(name).expanduser() if name else main_folder(root)
        if folder.exists() or name not in optional:
            data[name] = read_data(folder, self_reports=config.self_reports)
    beside = root / "norms"
    return Plan(config, data, norms or (beside if beside.is_dir() else None), wanted)


def run_systems(plan: Plan, out: Path, progress: Progress) -> Outcomes:
    outcomes: Outcomes = {}
    for name, system in plan.config.systems.items():
        outcomes[name] = _obstacle(system, plan, outcomes) or _run(system, plan, out, progress)
    return outcomes


def _data_of(config: Config, names: Collection[str]) -> list[str]:
    return list(dict.fromkeys(config.systems[name].data for name in names))


def _obstacle(system: System, plan: Plan, outcomes: Outcomes) -> Unfinished | None:
    if system.data not in plan.data:
        return Unfinished("not run", f"Its data folder, {system.data}, is optional and absent.")
    if system.parent and isinstance(outcomes[system.parent], Unfinished):
        cause = f"It starts from {system.parent}, which has not finished."
        return Unfinished("failed" if system.name in plan.wanted else "not run", cause)
    return None


def _run(system: System, plan: Plan, out: Path, progress: Progress) -> Finished | Unfinished:
    def say(message: str) -> None:
        progress(f"{system.name}: {message}")

    recipe = system.recipe
    if "norms" in KINDS[recipe.kind].inputs:
        recipe = replace(recipe, norms=plan.norms)
    if system.parent:
        recipe = replace(recipe, init_from=out / "systems" / system.parent / MODEL)
    job = Job(system, recipe, plan.data[system.data], out / "systems" / system.name, say)
    try:
        if job.is_finished():
            say("Already finished")
            return job.read()
        if system.name in plan.wanted:
            return job.run()
        return Unfinished("not run", "--only left it out, and it has no current results.")
    except (InputError, OSError) as error:
        cause = str(error)
    except Exception as error:  # Such as a GPU out of memory, in a run that takes days.
        say(traceback.format_exc())
        cause = f"{type(error).__name__}: {error}"
    say(f"Failed: {cause}")
    return Unfinished("failed", cause)
