"""The tables and the plot of F against window size, with the paper's figures beside ours."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from predictors.markdown import aligned_table, plain
from predictors.replication.davoodi.features import SETS
from predictors.replication.study import chart, figure

PLOT = "windows.png"

_TITLES = {
    "paper": "The paper's 80/20 split by row, which shares sentences",
    "sentence": "An 80/20 split by sentence",
    "official": "The official split",
}
# F in tables 4 to 8 of the paper, for windows of 0 to 6, and the best of the shared task.
PAPER: dict[str, Any] = {
    "semeval": {
        "random_forest": [0.241, 0.267, 0.277, 0.277, 0.279, 0.282, 0.281],
        "naive_bayes": [0.104, 0.117, 0.125, 0.125, 0.125, 0.129, 0.129],
    },
    "google": {"random_forest": [0.216, 0.241, 0.255, 0.258, 0.262, 0.266, 0.267]},
    "psycho": {"random_forest": [0.184, 0.211, 0.199, 0.233, 0.256, 0.260, 0.181]},
    "single": {"random_forest": [0.101, 0.093, 0.066, 0.072, 0.070, 0.082, 0.094]},
    "extended": {"random_forest": [0.241, 0.266, 0.277, 0.277, 0.279, 0.282, 0.281]},
    "best_official_f": 0.353,
}

Curves = dict[tuple[str, str], dict[int, float]]


def format_page(results: dict[str, Any]) -> str:
    replaced = "; ".join(f"{name}: {how}" for name, how in results["replaced"].items())
    blocks = [
        "# Complex words in context, on CWI 2016",
        f"F for the complex class, by the number of words on each side. {results['rows']:,} rows.",
        f"![F against window size]({PLOT})",
        *_sections(results),
        "## Features",
        f"Replaced: {plain(replaced)}.",
        f"Missing: {plain(', '.join(results['missing']))}.",
    ]
    return "\n\n".join(blocks) + "\n"


def draw_plot(out: Path, trials: list[dict[str, Any]]) -> None:
    """Plot the random forest's curves, or else those of the classifier that was run first."""
    names = [trial["classifier"] for trial in trials]
    shown = next((name for name in ["random_forest", *names] if name in names), "")
    with chart(out / PLOT, (12, 4), dpi=110, panels=len(_TITLES)) as picture:
        for axes, split in zip(picture.axes, _TITLES, strict=True):
            for number, name in enumerate(SETS):
                curve, colour = _curves(trials, split).get((name, shown), {}), f"C{number}"
                points = zip(*sorted(curve.items()), strict=True)
                axes.plot(*points, marker="o", color=colour, label=name)
                if split == "paper" and curve and shown in PAPER[name]:
                    axes.plot(PAPER[name][shown], linestyle=":", color=colour)
            axes.set(xlabel="words on each side", xlim=(-0.3, 6.3), ylim=(0, None))
            axes.set_title(f"{split} split" + " (dotted: the paper)" * (split == "paper"))
        picture.axes[0].set_ylabel(f"F, {shown.replace('_', ' ')}")
        lines = {line.get_label(): line for axes in picture.axes for line in axes.lines}
        drawn = [name for name in SETS if name in lines]
        picture.legend([lines[name] for name in drawn], drawn, loc="center right", frameon=False)


def _sections(results: dict[str, Any]) -> Iterator[str]:
    for split, title in _TITLES.items():
        rows = []
        for (name, classifier), curve in _curves(results["trials"], split).items():
            rows.append([name, classifier, *(figure(curve.get(size)) for size in range(7))])
            if split == "paper" and classifier in PAPER[name]:
                rows.append([name, f"paper: {classifier}", *map(figure, PAPER[name][classifier])])
        if rows:
            yield f"## {title}"
            yield aligned_table(
                ["features", "classifier", *map(str, range(7))], rows, text_columns=2
            )
    if own := results.get("official"):
        yield "## The official split, learning from each person's marks"
        ours = ["ours", *(figure(own[name]) for name in ("precision", "recall", "f"))]
        best = ["the shared task's best", "–", "–", figure(PAPER["best_official_f"])]
        yield aligned_table(["system", "precision", "recall", "F"], [ours, best])


def _curves(trials: list[dict[str, Any]], split: str) -> Curves:
    curves: Curves = {}
    for trial in trials:
        if trial["split"] == split:
            curves.setdefault((trial["set"], trial["classifier"]), {})[trial["window"]] = trial["f"]
    return curves
