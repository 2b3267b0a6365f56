"""Run the config's grid, and our own system on the official split."""

from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from predictors.arrays import Flags, Floats
from predictors.corpora import cwi2016
from predictors.corpora.places import data_folder, find
from predictors.errors import InputError
from predictors.evaluation import workspace
from predictors.evaluation.metrics import f_score
from predictors.evaluation.recipes import require_research_extra
from predictors.learning.folds import folds_by
from predictors.lexicon.ratings import Ratings, all_ratings
from predictors.replication.davoodi import features, page, shares
from predictors.replication.davoodi.classifiers import decisions
from predictors.replication.davoodi.config import Trial, parse_config
from predictors.replication.davoodi.windows import Corpus, language_features, window_features
from predictors.replication.study import Report, Study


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
        """What a split, and the language models' folds within it, keep together."""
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
    known = [workspace.fingerprint(data.rows), norms and workspace.fingerprint_place(norms)]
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
    train, test = np.split(shares.word_table(tokens, ratings), [data.training_rows])
    words = [token.lemma.lower() for token in tokens[: data.training_rows]]
    flagged, expected = shares.decide(train, marked, words, test)
    return _measure(data.labels[data.training_rows :], flagged) | {"expected_f": expected}


def _measure(labels: Flags, flagged: Flags) -> dict[str, float]:
    hits = int((labels & flagged).sum())
    return {
        "precision": hits / max(int(flagged.sum()), 1),
        "recall": hits / max(int(labels.sum()), 1),
        "f": f_score(labels, flagged, 1),
        "accuracy": float(np.mean(labels == flagged)),
    }
