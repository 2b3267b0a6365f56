"""Run a comparison of models from a config, and write its results, tables and plots. It resumes."""

import argparse
import shutil
import sys
from functools import partial
from pathlib import Path

from predictors.errors import InputError
from predictors.evaluation import workspace
from predictors.evaluation.recipes import require_research_extra
from predictors.evaluation.replication import plots
from predictors.evaluation.replication.config import DEFAULT, SHIPPED, read_config
from predictors.evaluation.replication.markdown import format_overview, format_page, title_of
from predictors.evaluation.replication.results import Results, gather_results, scored_sets
from predictors.evaluation.replication.running import Outcomes, Plan, make_plan, run_systems


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paper", metavar="PAPER", choices=["dlu"], help="dlu")
    parser.add_argument(
        "--data",
        metavar="DIR",
        type=Path,
        required=True,
        help="holds train.jsonl, dev.jsonl and any more sets to evaluate on",
    )
    parser.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="new, empty or an earlier run's"
    )
    parser.add_argument(
        "--config",
        metavar="NAME_OR_FILE",
        default=DEFAULT,
        help=f"{', '.join(SHIPPED)} or a TOML file (default: {DEFAULT})",
    )
    parser.add_argument(
        "--norms", metavar="DIR", type=Path, help="Brysbaert's ratings (default: norms in --data)"
    )
    parser.add_argument(
        "--only",
        metavar="NAME",
        action="append",
        default=[],
        help="run this system, and report it with those already finished; may be repeated",
    )
    parser.add_argument(
        "--search", action="store_true", help="search again where the config has selected values"
    )


def run(arguments: argparse.Namespace) -> None:
    config = read_config(arguments.config, search_again=arguments.search)
    require_research_extra("matplotlib")
    if any(system.space for system in config.systems.values()):
        require_research_extra("optuna")
    plan = make_plan(config, arguments.data, arguments.norms, arguments.only)
    progress = partial(print, file=sys.stderr, flush=True)
    with workspace.claim(arguments.out, "replication"):
        results = _write(arguments.out, plan, run_systems(plan, arguments.out, progress))
    print(format_overview(results))
    progress(f"Wrote results.json, results.md and {plots.FOLDER} in {arguments.out}")
    systems = results["systems"].items()
    if skipped := [name for name, system in systems if system["status"] == "not run"]:
        progress(f"Not run: {', '.join(skipped)}")
    if failed := [
        f"{name}: {each['cause']}" for name, each in systems if each["status"] == "failed"
    ]:
        heading = "These systems could not run. Repeat the command to try them again."
        raise InputError("\n".join([heading, *failed]))


def _write(out: Path, plan: Plan, outcomes: Outcomes) -> Results:
    results, pictures = gather_results(plan, outcomes), {}
    workspace.write_json(out / "results.json", results)
    shutil.rmtree(out / plots.FOLDER, ignore_errors=True)
    for folder, name, scored in scored_sets(plan, outcomes):
        title = title_of(folder, name)
        pictures[title] = plots.draw_plots(out, title, plan.data[folder].files[name], scored)
    workspace.write_text(out / "results.md", format_page(results, pictures))
    return results
