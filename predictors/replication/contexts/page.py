"""The tables, with the papers' figures beside ours."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from predictors.markdown import aligned_table, plain
from predictors.replication.study import figure

_COLUMNS = {
    "rmse": "RMSE",
    "auc_20": "AUC 20%",
    "auc_50": "AUC 50%",
    "auc_80": "AUC 80%",
    "auc_like_length": "AUC 50%, like length",
}
_SHARES = ("misleading", "neutral", "rich", "thrown_out", "rich_thrown_out")
_MOST_FEATURES = 15

# Table 2 of Nam et al., and tables 2 and 3 of Kapelner et al. Both used Kapelner's passages.
PAPERS: dict[str, dict[str, Any]] = {
    "nam": {
        name: dict(zip(_COLUMNS, values, strict=False))
        for name, values in {
            "average": (0.173, 0.500, 0.500, 0.500),
            "length": (0.173, 0.511, 0.507, 0.502),
            "bag of words": (0.201, 0.643, 0.599, 0.585),
            "forest": (0.157, 0.736, 0.698, 0.680),
            "GPT-3.5": (0.290, 0.541, 0.540, 0.546),
            "BERT": (0.139, 0.807, 0.764, 0.751),
            "BERT, attention": (0.138, 0.816, 0.777, 0.768),
            "BERT, attention, lexical": (0.145, 0.822, 0.782, 0.773),
        }.items()
    },
    "kapelner": {"forest": {"r2": 0.177}, "linear": {"r2": 0.167}},
    "kapelner_threshold": dict(zip(_SHARES, (0.010, 0.086, 0.541, 0.987, 0.966), strict=True)),
}


def format_page(results: dict[str, Any]) -> str:
    lead = (
        f"{results['passages']:,} passages for {results['words']:,} words, in {results['folds']} "
        "folds. Ratings are scaled from 0 to 1. An AUC is over pairs within a fold, and brackets "
        "hold a 95% interval from resampling words. **The papers' figures are on Kapelner's "
        "passages, and are not comparable with figures on any other data.**"
    )
    return "\n\n".join(["# Supportive contexts", lead, *_sections(results)]) + "\n"


def _sections(results: dict[str, Any]) -> Iterator[str]:
    unseen, main = results["word_unseen"], results["main"]
    papers = [
        [
            f"{paper.title()}: {name} (not comparable)",
            *(figure(row.get(c)) for c in [*_COLUMNS, "r2"]),
        ]
        for paper in ("nam", "kapelner")
        for name, row in PAPERS[paper].items()
    ]
    yield "## Word unseen: folds by word"
    yield _systems(unseen, papers)
    for name, result in unseen.items():
        if count := result["unanswered"]:
            yield f"{plain(name)} gave no rating for {count:,} passages, which count as 0.5."
    if results["word_seen"]:
        yield "## Word seen: folds by row"
        yield _systems(results["word_seen"], [])
    yield f"## What {plain(main)} gains in AUC at the median"
    gains = ((name, each["main_gains"]) for name, each in unseen.items() if name != main)
    rows = ([name, _estimate(gain), figure(gain["p"])] for name, gain in gains)
    yield aligned_table(["over", "gain", "p, paired bootstrap"], rows)
    for name, system in results["systems"].items():
        if name == main or system["kind"] in {"forest", "linear"}:
            yield f"## Thresholds for {plain(name)}, word unseen"
            yield _thresholds(unseen[name]["thresholds"])
    for level, rises in results.get("importance", {}).items():
        yield f"## Importance of the forest's {level}"
        top = islice(rises.items(), _MOST_FEATURES)
        yield aligned_table(["shuffled", "rise in error"], ([n, f"{rise:.1%}"] for n, rise in top))


def _systems(found: dict[str, Any], more: list[list[str]]) -> str:
    rows = [
        [name, *(_estimate(result[column]) for column in _COLUMNS), figure(result["r2"])]
        for name, result in found.items()
    ]
    return aligned_table(["system", *_COLUMNS.values(), "R²"], [*rows, *more])


def _thresholds(found: list[dict[str, Any]]) -> str:
    rows = {figure(row["threshold"]): row for row in found}
    rows["Kapelner's forest (not comparable)"] = PAPERS["kapelner_threshold"]
    return aligned_table(
        ["threshold", *(name.replace("_", " ") for name in _SHARES)],
        ([title, *(f"{row[name]:.1%}" for name in _SHARES)] for title, row in rows.items()),
    )


def _estimate(found: dict[str, Any]) -> str:
    ends = " ({:.3f}, {:.3f})".format(*found["interval"]) if found["interval"] else ""
    return figure(found["value"]) + ends
