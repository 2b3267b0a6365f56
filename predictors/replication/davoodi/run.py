"""Run a config's grid of classifiers, splits, features and windows, and then our own system."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from predictors.arrays import Flags, Floats
from predictors.corpora import cwi2016
from predictors.corpora.tabs import data_folder, find
from predictors.errors import InputError
from predictors.evaluation import workspace
from predictors.evaluation.recipes import require_research_extra
from predictors.files import fingerprint
from predictors.lexicon.ratings import Ratings, all_ratings
from predictors.ml.metrics import f_score
from predictors.ml.settings import check_table
from predictors.ml.training import folds_by
from predictors.replication.davoodi import features, page, systems
from predictors.replication.davoodi.features import SETS, Corpus, language_features, window_features
from predictors.replication.davoodi.systems import CLASSIFIERS, decisions
from predictors.replication.study import Report, Study

SPLITS = ("paper", "sentence", "official")
_CHOICES: dict[str, tuple[Any, ...]] = {
    "splits": SPLITS,
    "sets": tuple(SETS),
    "windows": tuple(range(7)),
    "classifiers": CLASSIFIERS,
}


class Trial(NamedTuple):
    split: str
    set: str
    window: int


class Config(NamedTuple):
    trees: int
    classifiers: dict[Trial, list[str]]


def parse_config(table: dict[str, Any]) -> Config:
    """Expand each [[grid]] to every combination of its lists. One left out is complete."""
    check_table(table, {"trees": (int,), "grid": (list,)}, "trees", "grid")
    if table["trees"] < 1:
        raise InputError("trees must be above 0.")
    wanted: dict[Trial, set[str]] = {}
    for grid in table["grid"]:
        check_table(grid, dict.fromkeys(_CHOICES, (list,)))
        for key, values in grid.items():
            known = _CHOICES[key]
            if not values or any(v not in known or type(v) is not type(known[0]) for v in values):
                raise InputError(f"{key} must list some of {', '.join(map(str, known))}.")
        *axes, names = (grid.get(key, known) for key, known in _CHOICES.items())
        for trial in product(*axes):
            wanted.setdefault(Trial(*trial), set()).update(names)
    ordered = {trial: [n for n in CLASSIFIERS if n in names] for trial, names in wanted.items()}
    return Config(table["trees"], ordered)


@dataclass(frozen=True)
class Data:
    """The official training rows, and then the test rows."""

    rows: list[cwi2016.Judged]
    training_rows: int
    ratings: dict[str, Ratings]

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus.of(self.rows)

    @cached_property
    def base(self) -> Floats:
        return features.base_features(self.corpus.tokens, self.ratings.get("MRC"))

    @cached_property
    def labels(self) -> Flags:
        return np.array([any(row.marks) for row in self.rows])

    def groups(self, split: str) -> list[str]:
        """Name the groups that a split, and the language models' folds, keep together."""
        if split == "paper":
            return [str(number) for number in range(len(self.rows))]
        return [" ".join(row.words) for row in self.rows]

    def test_rows(self, split: str) -> Flags:
        if split == "official":
            return np.arange(len(self.rows)) >= self.training_rows
        return np.asarray(folds_by(self.groups(split), 5, "sentences") == 0)


def replicate(study: Study) -> Report:
    config, folder = study.read_config(parse_config), data_folder(study.data, "cwi2016")
    require_research_extra("matplotlib")
    train, test = (cwi2016.read_file(folder, name) for name in (cwi2016.TRAIN, cwi2016.TEST))
    norms = study.norms_for(folder)
    data = Data([*train, *test], len(train), all_ratings(norms))
    known = [fingerprint(data.rows), norms and workspace.fingerprint_place(norms)]
    marked = _all_marks(folder, train)
    trials = []
    for number, (trial, names) in enumerate(config.classifiers.items(), start=1):
        study.progress(f"{number} of {len(config.classifiers)}: {', '.join(map(str, trial))}")
        compute = partial(_try, data, trial, names, config.trees)
        found = study.kept([known, trial, names, config.trees], compute)
        trials += [{**trial._asdict(), "classifier": name, **found[name]} for name in names]
    results: dict[str, Any] = {
        "rows": len(data.rows),
        "norms": list(data.ratings),
        "replaced": features.REPLACED,
        "missing": [*features.MISSING, *(() if "MRC" in data.ratings else features.RATED)],
        "trials": trials,
        "paper": page.PAPER,
    }
    if marked is not None:
        study.progress("Learning the share of people who mark a word")
        compute_own = partial(_own_system, data, marked)
        results["official"] = study.kept([known, marked.tolist()], compute_own)
    page.draw_plot(study.out, trials)
    return Report(results, page.format_page(results))


def _all_marks(folder: Path, train: list[cwi2016.Judged]) -> Floats | None:
    if find(folder, cwi2016.ALL_MARKS) is None:
        return None
    rows = cwi2016.read_file(folder, cwi2016.ALL_MARKS)
    if [row[:2] for row in rows] != [row[:2] for row in train]:
        raise InputError(f"{cwi2016.ALL_MARKS} must have the rows of {cwi2016.TRAIN}, in order.")
    return np.array([np.mean(row.marks) for row in rows])


def _try(data: Data, trial: Trial, names: list[str], trees: int) -> dict[str, Any]:
    test, labels = data.test_rows(trial.split), data.labels
    if len(set(labels[~test])) < 2:
        raise InputError(f"The {trial.split} split needs simple and complex words to train on.")
    base = data.base[:, [features.NAMES.index(name) for name in features.SETS[trial.set]]]
    columns = window_features(base, data.corpus.windows(trial.window))
    if trial.window:
        folds = folds_by(data.groups(trial.split), 5, "sentences", seed=1)
        language = language_features(data.corpus.ngrams(trial.window), labels, folds, test)
        columns = np.hstack([columns, language])
    found = decisions(names, trees, columns[~test], labels[~test], columns[test])
    return {name: _measure(labels[test], flagged) for name, flagged in found.items()}


def _own_system(data: Data, marked: Floats) -> dict[str, Any]:
    ratings = list(data.ratings.values())
    tokens = [data.corpus.tokens[place] for place in data.corpus.targets]
    train, test = np.split(systems.word_table(tokens, ratings), [data.training_rows])
    words = [token.lemma.lower() for token in tokens[: data.training_rows]]
    flagged, expected = systems.decide(train, marked, words, test)
    return _measure(data.labels[data.training_rows :], flagged) | {"expected_f": expected}


def _measure(labels: Flags, flagged: Flags) -> dict[str, float]:
    hits = int((labels & flagged).sum())
    return {
        "precision": hits / max(int(flagged.sum()), 1),
        "recall": hits / max(int(labels.sum()), 1),
        "f": f_score(labels, flagged, 1),
        "accuracy": float(np.mean(labels == flagged)),
    }
