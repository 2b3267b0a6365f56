"""The tables, with the paper's figures beside ours."""

from collections.abc import Iterator
from typing import Any

from predictors.corpora.complex import PARTS
from predictors.markdown import aligned_table, plain
from predictors.replication.study import figure

_METRICS = {"pearson": "Pearson", "spearman": "Spearman", "mae": "MAE", "mse": "MSE", "r2": "R²"}
_SPLITS = {"out_of_fold": "out of fold", "test": "test"}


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
