"""Run each system with words unseen and, where asked, with words seen."""

from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from predictors.arrays import Flags, Integers
from predictors.contexts.interface import Rated, rated, threshold_table
from predictors.corpora.passages import read_passages
from predictors.corpora.tabs import data_folder
from predictors.errors import InputError
from predictors.files import fingerprint
from predictors.ml.settings import check_table
from predictors.ml.training import folds_by
from predictors.replication.contexts import page
from predictors.replication.contexts.measures import Measures, importance
from predictors.replication.contexts.systems import SYSTEMS, context_words
from predictors.replication.study import Report, Study, System, read_systems

_KEYS = {"folds": (int,), "main": (str,), "word_seen": (list,), "systems": (dict,)}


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
