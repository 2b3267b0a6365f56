"""Run each system with words unseen or seen, and measure RMSE and AUC with intervals."""

from collections.abc import Callable
from dataclasses import asdict
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.contexts import features, forest
from predictors.contexts.interface import Rated, feature_rows, rated, threshold_table
from predictors.corpora.passages import read_passages
from predictors.corpora.tabs import data_folder
from predictors.errors import InputError
from predictors.evaluation.significance import BOOTSTRAP_RESAMPLES, interval, p_value
from predictors.files import fingerprint
from predictors.ml import Progress
from predictors.ml.metrics import Ranking
from predictors.ml.settings import check_table
from predictors.ml.training import folds_by
from predictors.replication.contexts import page
from predictors.replication.contexts.systems import SYSTEMS, context_words
from predictors.replication.study import Report, Study, System, read_systems

CUTS = {"auc_20": 0.2, "auc_50": 0.5, "auc_80": 0.8}

_LENGTH_BANDS = 10

Statistic = Callable[[Floats], float | None]
_KEYS = {"folds": (int,), "main": (str,), "word_seen": (list,), "systems": (dict,)}


class Measures:
    def __init__(self, ratings: Floats, words: Integers, lengths: Integers, folds: Integers):
        self.ratings, self.words, self.folds = ratings, words, folds
        edges = np.quantile(lengths, np.linspace(0, 1, _LENGTH_BANDS + 1)[1:-1])
        self._bands = np.digitize(lengths, np.unique(edges))

    def of(self, predictions: Floats) -> dict[str, Any]:
        squares = np.square(predictions - self.ratings)
        statistics: dict[str, Statistic] = {
            "rmse": lambda weights: float(np.sqrt(weights @ squares / weights.sum())),
            **{name: self._auc(predictions, cut, self.folds) for name, cut in CUTS.items()},
            "auc_like_length": self._auc(predictions, 0.5, self._bands * 1000 + self.folds),
        }
        result = {name: self._estimate(statistic) for name, statistic in statistics.items()}
        return result | {"r2": float(1 - squares.mean() / self.ratings.var())}

    def gain(self, first: Floats, second: Floats) -> dict[str, Any]:
        """Measure the gain in AUC at the median, with a two-sided p from the paired bootstrap."""
        ours, theirs = (self._auc(each, 0.5, self.folds) for each in (first, second))

        def difference(weights: Floats) -> float:
            return (ours(weights) or 0.0) - (theirs(weights) or 0.0)

        drawn = np.array([difference(draws[self.words]) for draws in self._draws])
        return {
            "value": difference(np.ones(len(first))),
            "interval": interval(drawn),
            "p": p_value(drawn),
        }

    def _auc(self, predictions: Floats, cut: float, groups: Integers) -> Statistic:
        """Over the pairs within each group. Folds' models differ, so no pair crosses two."""
        above: Flags = self.ratings > np.quantile(self.ratings, cut)
        members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
        rankings = [Ranking(above[rows], predictions[rows]) for rows in members]

        def auc(weights: Floats) -> float | None:
            won = total = 0.0
            for rows, ranking in zip(members, rankings, strict=True):
                own = weights[rows]
                pairs = float(own @ above[rows]) * float(own @ ~above[rows])
                won, total = won + pairs * (ranking.auc(own) or 0.0), total + pairs
            return won / total if total else None

        return auc

    def _estimate(self, statistic: Statistic) -> dict[str, Any]:
        drawn = [each for d in self._draws if (each := statistic(d[self.words])) is not None]
        value = statistic(np.ones(len(self.ratings)))
        return {"value": value, "interval": interval(np.array(drawn)) if drawn else None}

    @cached_property
    def _draws(self) -> Floats:
        count = int(self.words.max()) + 1
        chances = np.full(count, 1 / count)
        return (
            np.random.default_rng(0).multinomial(count, chances, BOOTSTRAP_RESAMPLES).astype(float)
        )


def importance(
    examples: list[Rated], folds: Integers, settings: forest.ForestSettings, progress: Progress
) -> dict[str, dict[str, float]]:
    """Measure the rise in held-out error when each feature or family is shuffled, as a share."""
    progress("Measuring the importance of the forest's features")
    names = features.names()
    groups = {name: [column] for column, name in enumerate(names)}
    for family in features.FAMILIES:
        groups[family] = [at for at, name in enumerate(names) if name.startswith(f"{family}.")]
    random, errors = np.random.default_rng(0), dict.fromkeys(["", *groups], 0.0)
    for fold in np.unique(folds):
        train = [examples[row] for row in np.flatnonzero(folds != fold)]
        held = [examples[row] for row in np.flatnonzero(folds == fold)]
        model = forest.KIND.train(train, settings, progress)
        rows, scores = feature_rows([e.context for e in held]), np.array([e.score for e in held])
        for name in errors:
            shuffled, columns = rows.copy(), groups.get(name, [])
            shuffled[:, columns] = random.permutation(rows[:, columns])
            errors[name] += float(np.square(model.scores(shuffled) - scores).sum())
    ranked = sorted(groups, key=lambda name: -errors[name])
    rises = {name: errors[name] / errors[""] - 1 for name in ranked}
    return {
        "families": {name: rise for name, rise in rises.items() if name in features.FAMILIES},
        "features": {name: rise for name, rise in rises.items() if name in names},
    }


class Config(NamedTuple):
    """The `main` system is tested against each of the others."""

    folds: int
    main: str
    word_seen: list[str]
    systems: dict[str, System]


def parse_config(table: dict[str, Any]) -> Config:
    check_table(table, _KEYS, "folds", "main", "systems")
    systems = read_systems(table["systems"], {kind: both[0] for kind, both in SYSTEMS.items()})
    config = Config(table["folds"], table["main"], table.get("word_seen", []), systems)
    if config.folds < 2:
        raise InputError("folds must be 2 or more.")
    if unknown := [name for name in (config.main, *config.word_seen) if str(name) not in systems]:
        raise InputError(f"There is no system called {unknown[0]!r}.")
    return config


def replicate(study: Study) -> Report:
    config = study.read_config(parse_config)
    passages = read_passages(data_folder(study.data, "context-informativeness"))
    words = [passage.word for passage in passages]
    by_word = folds_by(words, config.folds, "different words")
    by_row = folds_by([f"{each.word} {each.text}" for each in passages], config.folds, "passages")
    examples = rated(passages)
    run = partial(_run, study, config, examples, fingerprint(passages))
    results: dict[str, Any] = {
        "passages": len(passages),
        "words": len(set(words)),
        "folds": config.folds,
        "main": config.main,
        "systems": {n: {"kind": s.kind, **asdict(s.settings)} for n, s in config.systems.items()},
        "word_unseen": run(list(config.systems), by_word, "word unseen"),
        "word_seen": run(config.word_seen, by_row, "word seen"),
        "papers_not_comparable": page.PAPERS,
    }
    if forests := [each.settings for each in config.systems.values() if each.kind == "forest"]:
        results["importance"] = importance(examples, by_word, forests[0], study.progress)
    return Report(results, page.format_page(results))


def _run(
    study: Study,
    config: Config,
    examples: list[Rated],
    data: str,
    names: list[str],
    folds: Integers,
    title: str,
) -> dict[str, Any]:
    ratings = np.array([example.score for example in examples])
    _, words = np.unique([example.word for example in examples], return_inverse=True)
    lengths = np.array([len(context_words(example.context)) for example in examples])
    measures, results, found = Measures(ratings, words, lengths, folds), {}, {}
    for name in names:
        system, predictions = config.systems[name], np.empty(len(examples))
        for fold in range(config.folds):
            study.progress(f"{name}, {title}: fold {fold + 1} of {config.folds}")
            inputs = [data, system.kind, asdict(system.settings), folds.tolist(), fold]
            compute = partial(_predict, study, system, examples, folds == fold)
            predictions[folds == fold] = np.array(study.kept(inputs, compute), dtype=float)
        unanswered = np.isnan(predictions)
        found[name] = np.where(unanswered, 0.5, predictions)
        results[name] = measures.of(found[name]) | {
            "unanswered": int(unanswered.sum()),
            "thresholds": [row._asdict() for row in threshold_table(ratings, found[name])],
        }
    if config.main in found:
        for name in set(found) - {config.main}:
            results[name]["main_gains"] = measures.gain(found[config.main], found[name])
    return results


def _predict(
    study: Study, system: System, examples: list[Rated], held: Flags
) -> list[float | None]:
    train = [examples[row] for row in np.flatnonzero(~held)]
    wanted = [examples[row].context for row in np.flatnonzero(held)]
    scores = SYSTEMS[system.kind][1](train, wanted, system.settings, study.progress)
    return [None if np.isnan(score) else float(score) for score in scores]
