"""Run the paper's five classifiers over each window size, and our own system beside them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.complexity import COMPLEXITY, Target
from predictors.complexity.features import word_columns
from predictors.corpora import cwi2016
from predictors.corpora.tabs import data_folder, find
from predictors.errors import InputError
from predictors.evaluation import workspace
from predictors.evaluation.recipes import require_research_extra
from predictors.files import fingerprint
from predictors.lexicon.norms import Ratings, all_ratings
from predictors.ml.metrics import THRESHOLDS, f_score
from predictors.ml.settings import check_table
from predictors.ml.training import folds_by
from predictors.replication.davoodi import features, page
from predictors.replication.davoodi.features import SETS, Corpus, language_features, window_features
from predictors.replication.study import Report, Study
from predictors.text import Document, Span, Token

# The paper gives no weights for its vote.
_VOTES = {"random_forest": 2, "extra_trees": 2, "naive_bayes": 1, "neighbours": 1}
CLASSIFIERS = (*_VOTES, "voting")
_FOLDS = 10
SPLITS = ("paper", "sentence", "official")
_CHOICES: dict[str, tuple[Any, ...]] = {
    "splits": SPLITS,
    "sets": tuple(SETS),
    "windows": tuple(range(7)),
    "classifiers": CLASSIFIERS,
}


def decisions(
    names: Sequence[str], trees: int, train: Floats, labels: Flags, test: Floats
) -> dict[str, Flags]:
    chances = {
        name: _classifier(name, trees).fit(train, labels).predict_proba(test)[:, 1]
        for name in (_VOTES if "voting" in names else names)
    }
    if "voting" in names:
        chances["voting"] = sum(_VOTES[n] * chances[n] for n in _VOTES) / sum(_VOTES.values())
    return {name: chances[name] > 0.5 for name in names}


def _classifier(name: str, trees: int) -> Any:
    from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
    from sklearn.naive_bayes import GaussianNB
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    # One word in twenty is complex, and unweighted trees would hardly ever say so.
    growth = {"min_samples_leaf": 10, "class_weight": "balanced", "n_jobs": -1, "random_state": 0}
    return {
        "random_forest": RandomForestClassifier(trees, **growth),
        "extra_trees": ExtraTreesClassifier(trees, **growth),
        "naive_bayes": GaussianNB(),
        "neighbours": make_pipeline(StandardScaler(), KNeighborsClassifier(3, algorithm="brute")),
    }[name]


def word_table(tokens: Sequence[Token], ratings: Sequence[Ratings]) -> Floats:
    """Build word features, with the shipped complexity score, which learned on other data."""
    keys: dict[tuple[str, str, str], int] = {}
    rows = [keys.setdefault((token.text, token.lemma, token.pos), len(keys)) for token in tokens]
    words = [Token(text, lemma, pos, 0, 0, 0, len(text)) for text, lemma, pos in keys]
    alone = [Target(Span(Document(word.text, (word,)), 0, 1)) for word in words]
    rated = [np.array([table.of(word.text, word.lemma) for word in words]) for table in ratings]
    columns = [word_columns(words), COMPLEXITY.load("light").scores(alone), *rated]
    table: Floats = np.column_stack(columns)[rows]
    return table


def decide(
    train: Floats, shares: Floats, words: Sequence[str], test: Floats
) -> tuple[Flags, float]:
    """Decide on `test`, and give the F to be expected from cross-validation on `train`."""
    folds: Integers = folds_by(words, _FOLDS, "different training words")
    out_of_fold, mean = np.empty(len(train)), np.zeros(len(test))
    for fold in range(_FOLDS):
        held = folds == fold
        found = _expected(train[~held], shares[~held], np.vstack([train[held], test]))
        out_of_fold[held], mean = found[: held.sum()], mean + found[held.sum() :] / _FOLDS
    scores = np.array([f_score(shares, out_of_fold >= cut, 1) for cut in THRESHOLDS])
    # For calibrated chances the best cut is half the best F, which is steadier than a search.
    return mean >= scores.max() / 2, float(scores.max())


def _expected(train: Floats, shares: Floats, wanted: Floats) -> Floats:
    """By logistic regression, in which each word counts as complex in proportion to its share."""
    from sklearn.linear_model import LogisticRegression

    logged = [np.sign(each) * np.log1p(np.abs(each)) for each in (train, wanted)]
    known = np.ma.masked_invalid(logged[0])
    centre, spread = known.mean(axis=0).filled(0), known.std(axis=0).filled(0) + 1e-6
    train, wanted = (np.nan_to_num((each - centre) / spread).clip(-5, 5) for each in logged)
    labels, weights = np.repeat([1, 0], len(train)), np.concatenate([shares, 1 - shares])
    model = LogisticRegression(C=0.1).fit(np.vstack([train, train]), labels, weights)
    return np.asarray(model.predict_proba(wanted)[:, 1])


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
    train, test = np.split(word_table(tokens, ratings), [data.training_rows])
    words = [token.lemma.lower() for token in tokens[: data.training_rows]]
    flagged, expected = decide(train, marked, words, test)
    return _measure(data.labels[data.training_rows :], flagged) | {"expected_f": expected}


def _measure(labels: Flags, flagged: Flags) -> dict[str, float]:
    hits = int((labels & flagged).sum())
    return {
        "precision": hits / max(int(flagged.sum()), 1),
        "recall": hits / max(int(labels.sum()), 1),
        "f": f_score(labels, flagged, 1),
        "accuracy": float(np.mean(labels == flagged)),
    }
