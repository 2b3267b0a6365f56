"""Train and score one system, unless its folder has that work for the same recipe and data."""

import shutil
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from predictors.arrays import Floats
from predictors.errors import InputError
from predictors.evaluation.recipes import Recipe
from predictors.evaluation.report import chosen_threshold
from predictors.evaluation.search import BEST, best_trial, search
from predictors.evaluation.subsets import sample
from predictors.evaluation.workspace import fingerprint, read_json, write_json
from predictors.learning.folders import MANIFEST
from predictors.learning.progress import Progress
from predictors.lookup import load_model, score_records
from predictors.replication.dlu.config import System
from predictors.replication.dlu.data import Data, earlier_files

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
            trials = search(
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
