"""Run the complexity systems on CompLex, and set the paper's figures beside ours."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from predictors.arrays import Floats, Integers
from predictors.complexity.interface import training_lines
from predictors.corpora.complex import PARTS, Line, read_part
from predictors.corpora.tabs import data_folder
from predictors.errors import InputError
from predictors.evaluation import workspace
from predictors.files import write_json
from predictors.markdown import aligned_table, plain
from predictors.ml.settings import check_table
from predictors.replication.lcp.members import MEMBERS, TEST, Data
from predictors.replication.study import Report, Study, System, figure, read_systems

_METRICS = {"pearson": "Pearson", "spearman": "Spearman", "mae": "MAE", "mse": "MSE", "r2": "R²"}
_SPLITS = {"out_of_fold": "out of fold", "test": "test"}
Metrics = dict[str, float | None]


def _row(*values: float) -> dict[str, float]:
    return dict(zip(_METRICS, values, strict=False))


# Tables 2 to 4 of the paper. The leaderboard gives Pearson alone.
PAPER = {
    "words": {
        "out_of_fold": {
            "frequency and length": _row(0.5376, 0.5251, 0.0867, 0.0135, 0.2864),
            "RoBERTa-large": _row(0.7903, 0.7356, 0.0648, 0.0068, 0.6170),
        },
        "test": {"DeepBlueAI": _row(0.7882), "the task's winner": _row(0.7886)},
    },
    "phrases": {
        "out_of_fold": {
            "frequency and length": _row(0.6249, 0.6162, 0.0900, 0.0136, 0.3807),
            "RoBERTa-large with words": _row(0.8101, 0.8236, 0.0715, 0.0085, 0.6498),
            "stack": _row(0.8330, 0.8348, 0.0678, 0.0074, 0.6892),
        },
        "test": {"DeepBlueAI, the task's winner": _row(0.8612)},
    },
}


def format_page(results: dict[str, Any]) -> str:
    norms = ", ".join(results["norms"]) or "none, which lowers the figures; see --norms"
    lead = (
        f"The train and trial files are in {results['folds']} folds, with no target in two of "
        f"them. A test prediction is the mean over the folds. Published word ratings: {norms}."
    )
    sections = (block for part in PARTS for block in _section(part, results[part]))
    return "\n\n".join(["# Lexical complexity on CompLex", lead, *sections]) + "\n"


def _section(part: str, result: dict[str, Any]) -> Iterator[str]:
    for split, title in _SPLITS.items():
        if split not in result:
            continue
        papers = {f"paper: {name}": row for name, row in PAPER[part][split].items()}
        rows = (
            [name, *(figure(row.get(metric), 4) for metric in _METRICS)]
            for name, row in (result[split] | papers).items()
        )
        count = result["test_rows" if split == "test" else "train_rows"]
        yield f"## {part.title()}, {title} ({count:,} rows)"
        yield aligned_table(["system", *_METRICS.values()], rows)
    if interval := result.get("stack_interval"):
        yield "The stack's Pearson has a 95% interval of {:.3f} to {:.3f}.".format(*interval)
    if weights := result.get("weights"):
        listed = ", ".join(f"{plain(name)} {weight:.2f}" for name, weight in weights.items())
        yield f"Weights in the stack: {listed}."


class Config(NamedTuple):
    folds: int
    systems: dict[str, System]


def parse_config(table: dict[str, Any]) -> Config:
    check_table(table, {"folds": (int,), "systems": (dict,)}, "folds", "systems")
    if table["folds"] < 2:
        raise InputError("folds must be 2 or more.")
    systems = read_systems(table["systems"], {kind: both[0] for kind, both in MEMBERS.items()})
    if taken := {"mean", "stack"} & set(systems):
        raise InputError(f"The name {taken.pop()} is that of an ensemble. Choose another.")
    return Config(table["folds"], systems)


def replicate(study: Study) -> Report:
    config, folder = study.read_config(parse_config), data_folder(study.data, "complex")
    train = training_lines(folder)
    test = [line for part in PARTS for line in read_part(folder, part, "test")]
    data = Data.of(folder, study.norms_for(folder), train, test, config.folds)
    inputs = {name: _inputs(data, system) for name, system in config.systems.items()}
    predictions = {
        name: _cross_predict(study, data, name, system, inputs[name])
        for name, system in config.systems.items()
    }
    scores = np.array([line.score for line in [*train, *test]], dtype=float)
    results: dict[str, Any] = {
        "folds": config.folds,
        "norms": list(data.ratings),
        "systems": {n: {"kind": s.kind, **asdict(s.settings)} for n, s in config.systems.items()},
        "paper": PAPER,
    }
    for part in PARTS:
        results[part] = _stack(study, data, config, part, predictions, scores)
    return Report(results, format_page(results))


def _inputs(data: Data, system: System) -> list[Any]:
    """All that a system's predictions depend on. A missing input is found before any training."""
    inputs = [data.fingerprint, system.kind, asdict(system.settings)]
    if getattr(system.settings, "norms", False) and data.norms and data.ratings:
        inputs.append(workspace.fingerprint_place(data.norms))
    if getattr(system.settings, "cwi", False):
        inputs.append(workspace.fingerprint_place(data.cwi_folder))
    return inputs


def _cross_predict(study: Study, data: Data, name: str, system: System, inputs: object) -> Floats:
    """Out of fold for a training row, the folds' mean for a test row, NaN for the other part."""
    predictor = cache(partial(MEMBERS[system.kind][1], data, system.settings, study.progress))
    own, count = data.rows_of(system.settings.train_on), int(data.folds.max()) + 1
    predictions = np.where(own, 0.0, np.nan)
    for fold in range(count):
        study.progress(f"{name}: fold {fold + 1} of {count}")
        is_wanted = np.isin(data.folds, [fold, TEST])
        train, wanted = np.flatnonzero(own & ~is_wanted), np.flatnonzero(own & is_wanted)
        found = study.kept([inputs, fold], lambda: predictor()(train, wanted).tolist())  # noqa: B023
        predictions[wanted] += found / np.where(data.folds[wanted] == TEST, count, 1)
    return predictions


def _stack(
    study: Study,
    data: Data,
    config: Config,
    part: str,
    predictions: dict[str, Floats],
    scores: Floats,
) -> dict[str, Any]:
    rows = data.rows_of(part)
    folds, scores = data.folds[rows], scores[rows]
    own = {name: each[rows] for name, each in predictions.items() if np.isfinite(each[rows]).all()}
    members = [name for name in own if config.systems[name].kind != "baseline"]
    result: dict[str, Any] = {"train_rows": int((folds != TEST).sum())}
    rated = (folds == TEST) & np.isfinite(scores)
    if members:
        columns = np.column_stack([own[name] for name in members])
        own["mean"] = columns.mean(axis=1)
        own["stack"], weights = stacked(columns, data.scores[rows], folds)
        result["weights"] = dict(zip(members, weights[:-1].tolist(), strict=True))
        lines = [data.lines[row] for row in np.flatnonzero(rows & (data.folds == TEST))]
        _write_predictions(study, part, lines, own["stack"][folds == TEST])
        if rated.any():
            result["stack_interval"] = pearson_interval(scores[rated], own["stack"][rated])
    for split, chosen in {"out_of_fold": folds != TEST, "test": rated}.items():
        if chosen.any():
            result[split] = {n: measure(scores[chosen], each[chosen]) for n, each in own.items()}
    return result | {"test_rows": int(rated.sum())}


def _write_predictions(study: Study, part: str, lines: list[Line], scores: Floats) -> None:
    found = [{"id": line.id, "complexity": float(s)} for line, s in zip(lines, scores, strict=True)]
    write_json(study.out / f"test-{part}.json", found)


def stacked(predictions: Floats, scores: Floats, folds: Integers) -> tuple[Floats, Floats]:
    """Return the stack's predictions, and its weights with the intercept last.

    A training row is predicted by weights fitted on the other folds, and a test row by all folds.
    """
    design = np.column_stack([predictions, np.ones(len(predictions))])
    result, weights = np.empty(len(design)), np.zeros(design.shape[1])
    for fold in [*np.unique(folds[folds != TEST]), TEST]:
        train = (folds != fold) & (folds != TEST)
        weights = np.linalg.lstsq(design[train], scores[train])[0]
        result[folds == fold] = design[folds == fold] @ weights
    return result.clip(0, 1), weights


def measure(scores: Floats, predictions: Floats) -> Metrics:
    from scipy.stats import rankdata

    errors = predictions - scores
    return {
        "pearson": _correlation(scores, predictions),
        "spearman": _correlation(rankdata(scores), rankdata(predictions)),
        "mae": float(np.abs(errors).mean()),
        "mse": float(np.square(errors).mean()),
        "r2": float(1 - np.square(errors).mean() / scores.var()) if np.ptp(scores) else None,
    }


def pearson_interval(scores: Floats, predictions: Floats) -> list[float] | None:
    """Return the middle 95% of a bootstrap over rows."""
    draws = np.random.default_rng(0).integers(len(scores), size=(1000, len(scores)))
    found = [
        r for rows in draws if (r := _correlation(scores[rows], predictions[rows])) is not None
    ]
    return np.quantile(found, [0.025, 0.975]).tolist() if found else None


def _correlation(first: Floats, second: Floats) -> float | None:
    return float(np.corrcoef(first, second)[0, 1]) if np.ptp(first) and np.ptp(second) else None
