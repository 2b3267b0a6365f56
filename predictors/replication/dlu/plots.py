"""ROC curves and calibration plots."""

import re
from collections.abc import Mapping, Sequence
from itertools import cycle, product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from predictors.arrays import Flags, Floats
from predictors.corpora.dlu import Record
from predictors.evaluation.bands import labelled_tokens
from predictors.evaluation.metrics import CALIBRATION_EDGES, Ranking
from predictors.evaluation.report import percent
from predictors.replication.dlu.systems import Scored

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FOLDER = "plots"
# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000")
# A bin with fewer tokens than this shows only noise.
_LEAST_IN_BIN = 20


def draw_plots(
    out: Path, title: str, records: Sequence[Record], systems: Mapping[str, Scored]
) -> dict[str, str]:
    """The caption of each picture, and its path within `out`."""
    from matplotlib.figure import Figure

    (out / FOLDER).mkdir(exist_ok=True)
    paths = {}
    for caption, draw in {"ROC": _draw_roc, "Calibration": _draw_calibration}.items():
        figure = Figure(figsize=(5.5, 5.5))
        axes = figure.subplots()
        axes.plot([0, 1], [0, 1], color="0.7", linewidth=1)
        styles = cycle(product(("-", "--", ":"), _COLOURS))
        for (name, scored), (line, colour) in zip(systems.items(), styles, strict=False):
            own = [records[at] for at in scored.scores]
            clicked, scores = labelled_tokens(own, [*scored.scores.values()])
            label = name if len(own) == len(records) else f"{name}, {len(own):,} readings"
            if clicked.any() and not clicked.all():
                draw(axes, clicked, scores, label, {"color": colour, "linestyle": line})
        axes.set(xlim=(0, 1), ylim=(0, 1), aspect="equal")
        axes.set_title(f"{caption}: {title}", parse_math=False)
        axes.grid(color="0.92")
        if len(axes.lines) > 1:
            axes.legend(loc="upper left", bbox_to_anchor=(1.02, 1), frameon=False)
        paths[caption] = _free_path(out, f"{title}-{caption}")
        figure.savefig(out / paths[caption], dpi=130, bbox_inches="tight")
    return paths


def reliability(clicked: Flags, scores: Floats) -> tuple[Floats, Floats]:
    """The mean score and the look-up rate in each well-filled bin of the calibration error."""
    bins = np.digitize(scores, CALIBRATION_EDGES)
    sizes = np.bincount(bins)
    full = sizes >= _LEAST_IN_BIN
    predicted, observed = (
        np.bincount(bins, each)[full] / sizes[full] for each in (scores, clicked)
    )
    return predicted, observed


def _draw_roc(axes: "Axes", clicked: Flags, scores: Floats, label: str, style: Any) -> None:
    from sklearn.metrics import roc_curve

    false_rate, true_rate, _ = roc_curve(clicked, scores)
    auc = percent(Ranking(clicked, scores).auc())
    axes.plot(false_rate, true_rate, label=f"{label} (AUC {auc})", linewidth=1.4, **style)
    axes.set(xlabel="False positive rate", ylabel="True positive rate")


def _draw_calibration(axes: "Axes", clicked: Flags, scores: Floats, label: str, style: Any) -> None:
    label = f"{label} (ECE {percent(Ranking(clicked, scores).calibration_error())})"
    axes.plot(*reliability(clicked, scores), "o", label=label, markersize=4, clip_on=False, **style)
    # Nearly all words have a small chance, so the scale gives that corner more room.
    scale = (lambda x: np.sqrt(np.abs(x)) * np.sign(x), lambda x: x * np.abs(x))
    axes.set_xscale("function", functions=scale)
    axes.set_yscale("function", functions=scale)
    ticks = (0, 0.01, 0.05, 0.1, 0.2, 0.4, 0.7, 1)
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.set(xlabel="Predicted chance (square-root scale)", ylabel="Share looked up")


def _free_path(out: Path, title: str) -> str:
    """Safe in a link. Titles that differ only in punctuation still get a file each."""
    stem = re.sub(r"\W+", "-", title.lower()).strip("-")[-100:]
    while (out / FOLDER / f"{stem}.png").exists():
        stem += "_"
    return f"{FOLDER}/{stem}.png"
