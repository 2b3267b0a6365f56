"""The results as a page of tables, laid out like the paper's."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from predictors.evaluation.comparison import COLUMNS, comparison_rows, explain_tests
from predictors.evaluation.report import RATES, format_counts, percent
from predictors.replication.dlu.results import Results
from predictors.replication.markdown import plain, table

_NAMES = RATES | {"accuracy": "Acc."}
_PAPER = ("f1", "f2", "adaptive_f2", "auc")
_KEY = (
    "Figures are in percent. F1 and F2 cut at 0.5, and adaptive F2 (aF2) at the threshold chosen "
    "in training. ECE is calibration error. A dash marks a group with one class, or the aF2 of a "
    "system that only says yes or no."
)


def title_of(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def format_page(results: Results, plots: Mapping[str, Mapping[str, str]]) -> str:
    """`plots` maps the title of each set to the captions and paths of its pictures."""
    blocks = ["# Results", plain(results["description"]), _KEY]
    if unfinished := [
        [name, system["status"], system["cause"]]
        for name, system in results["systems"].items()
        if system["status"] != "finished"
    ]:
        blocks += ["## Without results", table(["system", "status", "cause"], unfinished, 3)]
    for each in results["sets"]:
        title = title_of(each["data"], each["name"])
        blocks += [f"## {plain(title)}", *_section(each), *_notes(each, results["systems"])]
        blocks += [f"![{caption}]({path})" for caption, path in plots[title].items()]
    return "\n\n".join(filter(None, blocks)) + "\n"


def format_overview(results: Results) -> str:
    """The overall figures of each set, short enough for a terminal."""
    return "\n\n".join(
        f"{title_of(each['data'], each['name'])}\n\n"
        + _metrics(each, lambda row: {"": row["bands"]["All"]}, list(RATES))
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
        yield _metrics(results, lambda row: row["stages"], list(RATES))
    if results["documents"] < results["readings"]:
        yield "### One user per document"
        yield _metrics(results, lambda row: row["one_user_per_document"], _PAPER)
    if results["shared_readings"] < results["readings"]:
        yield f"### The {results['shared_readings']:,} readings that every system scored"
        part = results | {"readings": results["shared_readings"]}
        yield _metrics(part, lambda row: {"": row["shared_readings"]}, list(RATES))
    if comparisons := results["comparisons"]:
        tests = [
            [f"{each['first']} against {each['second']}", f"{each['readings']:,}", *cells]
            for each in comparisons
            for cells in comparison_rows(each)
        ]
        yield "### Significance"
        yield table(["systems", "readings", *COLUMNS], tests)
        yield explain_tests(comparisons[0]["family"])
    if counted := [
        [name, format_counts(row["counts"])]
        for name, row in results["systems"].items()
        if row["counts"]
    ]:
        yield "### Counted in scoring"
        yield table(["system", "counts"], counted, 2)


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
    return table(
        ["system", *(f"{group} {_NAMES[metric]}" for group, metric in columns)],
        ([name, *(percent(row[g][metric]) for g, metric in columns)] for name, row in rows.items()),
    )
