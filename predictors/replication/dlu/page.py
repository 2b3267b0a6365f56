"""The results as a page of tables laid out like the paper's, with ROC and calibration plots."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import cycle, product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from predictors.arrays import Flags, Floats
from predictors.corpora import Record
from predictors.evaluation import percent, report
from predictors.lookup.model import labelled_tokens
from predictors.markdown import aligned_table, plain
from predictors.ml.metrics import Ranking, calibration
from predictors.replication.dlu.systems import Scored
from predictors.replication.study import chart

Results = dict[str, Any]


_NAMES = report.RATES | {"accuracy": "Acc."}
_PAPER = ("f1", "f2", "adaptive_f2", "auc")
_KEY = (
    "Figures are in percent. F1 and F2 cut at 0.5, and adaptive F2 (aF2) at the threshold chosen "
    "in training. ECE is calibration error. A dash marks a group with one class, or the aF2 of a "
    "system that only says yes or no."
)
if TYPE_CHECKING:
    from matplotlib.axes import Axes
PLOTS = "plots"
# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000")


def title_of(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def format_page(results: Results, plots: Mapping[str, Mapping[str, str]]) -> str:
    """Write results.md. `plots` maps each set's title to its pictures' captions and paths."""
    blocks = ["# Results", plain(results["description"]), _KEY]
    if unfinished := [
        [name, system["status"], system["cause"]]
        for name, system in results["systems"].items()
        if system["status"] != "finished"
    ]:
        blocks += [
            "## Without results",
            aligned_table(["system", "status", "cause"], unfinished, 3),
        ]
    for each in results["sets"]:
        title = title_of(each["data"], each["name"])
        blocks += [f"## {plain(title)}", *_section(each), *_notes(each, results["systems"])]
        blocks += [f"![{caption}]({path})" for caption, path in plots[title].items()]
    return "\n\n".join(filter(None, blocks)) + "\n"


def format_overview(results: Results) -> str:
    """Return the overall figures of each set, short enough for a terminal."""
    return "\n\n".join(
        f"{title_of(each['data'], each['name'])}\n\n"
        + _metrics(each, lambda row: {"": row["bands"]["All"]}, list(report.RATES))
        for each in results["sets"]
    )


def _section(results: Results) -> Iterator[str]:
    rows = results["systems"].values()
    yield (
        f"{results['readings']:,} readings of {results['documents']:,} documents by "
        f"{results['learners']:,} learners."
    )
    if any(row["genres"] for row in rows):
        genres = ("accuracy", *_PAPER)
        yield _metrics(results, lambda row: row["genres"] | {"All": row["bands"]["All"]}, genres)
    else:
        yield _metrics(results, lambda row: row["bands"], _PAPER)
    if any(row["stages"]["later"]["tokens"] for row in rows):
        yield "### First and later readings"
        yield _metrics(results, lambda row: row["stages"], list(report.RATES))
    if results["documents"] < results["readings"]:
        yield "### One user per document"
        yield _metrics(results, lambda row: row["one_user_per_document"], _PAPER)
    if results["shared_readings"] < results["readings"]:
        yield f"### The {results['shared_readings']:,} readings that every system scored"
        part = results | {"readings": results["shared_readings"]}
        yield _metrics(part, lambda row: {"": row["shared_readings"]}, list(report.RATES))
    if comparisons := results["comparisons"]:
        tests = [
            [f"{each['first']} against {each['second']}", f"{each['readings']:,}", *cells]
            for each in comparisons
            for cells in report.comparison_rows(each)
        ]
        yield "### Significance"
        yield aligned_table(["systems", "readings", *report.COLUMNS], tests)
        yield report.explain_tests(comparisons[0]["family"])
    if counted := [
        [name, report.format_counts(row["counts"])]
        for name, row in results["systems"].items()
        if row["counts"]
    ]:
        yield "### Counted in scoring"
        yield aligned_table(["system", "counts"], counted, 2)


def _notes(results: Results, systems: Mapping[str, Any]) -> Iterator[str]:
    searched = [name for name in results["systems"] if "search" in systems[name]]
    if results["name"] == "dev" and searched:
        yield f"Searches chose on this set, which flatters {plain(', '.join(searched))}."
    if repeated := results["also_in_train"]:
        yield f"**Train also holds {repeated:,} of these readings, which flatters the figures.**"


def _metrics(
    results: Results, groups_of: Callable[[Results], Results], metrics: Sequence[str]
) -> str:
    """A row a system. A group in which nobody read anything is left out."""
    rows = {}
    for name, row in results["systems"].items():
        sampled = row["readings"] < results["readings"]
        rows[f"{name} ({row['readings']:,} readings)" if sampled else name] = groups_of(row)
    groups = [g for g in next(iter(rows.values())) if any(r[g]["tokens"] for r in rows.values())]
    columns = [(group, metric) for group in groups for metric in metrics]
    return aligned_table(
        ["system", *(f"{group} {_NAMES[metric]}" for group, metric in columns)],
        ([name, *(percent(row[g][metric]) for g, metric in columns)] for name, row in rows.items()),
    )


def draw_plots(
    out: Path, title: str, records: Sequence[Record], systems: Mapping[str, Scored]
) -> dict[str, str]:
    """Draw one set's plots, and return each one's path within `out`, by its caption."""
    (out / PLOTS).mkdir(exist_ok=True)
    paths = {}
    for caption, draw in {"ROC": _draw_roc, "Calibration": _draw_calibration}.items():
        paths[caption] = _free_path(out, f"{title}-{caption}")
        with chart(out / paths[caption], (5.5, 5.5), dpi=130) as picture:
            [axes] = picture.axes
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
            if len(axes.lines) > 1:
                axes.legend(loc="upper left", bbox_to_anchor=(1.02, 1), frameon=False)
    return paths


def _draw_roc(axes: "Axes", clicked: Flags, scores: Floats, label: str, style: Any) -> None:
    from sklearn.metrics import roc_curve

    false_rate, true_rate, _ = roc_curve(clicked, scores)
    auc = percent(Ranking(clicked, scores).auc())
    axes.plot(false_rate, true_rate, label=f"{label} (AUC {auc})", linewidth=1.4, **style)
    axes.set(xlabel="False positive rate", ylabel="True positive rate")


def _draw_calibration(axes: "Axes", clicked: Flags, scores: Floats, label: str, style: Any) -> None:
    label = f"{label} (ECE {percent(Ranking(clicked, scores).calibration_error())})"
    predicted, observed, _ = np.reshape(calibration(clicked, scores), (-1, 3)).T
    axes.plot(predicted, observed, "o", label=label, markersize=4, clip_on=False, **style)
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
    while (out / PLOTS / f"{stem}.png").exists():
        stem += "_"
    return f"{PLOTS}/{stem}.png"
