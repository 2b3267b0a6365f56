"""Run a comparison of models from a config, and write its results, tables and plots. It resumes."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from predictors.errors import InputError
from predictors.evaluation import workspace
from predictors.evaluation.recipes import require_research_extra
from predictors.replication.dlu import plots
from predictors.replication.dlu.config import read_config
from predictors.replication.dlu.markdown import format_overview, format_page, title_of
from predictors.replication.dlu.results import Results, gather_results, scored_sets
from predictors.replication.dlu.running import Outcomes, Plan, make_plan, run_systems
from predictors.replication.study import Study


def replicate(study: Study, only: Sequence[str], search: bool) -> None:
    config = read_config(study.config, search_again=search)
    require_research_extra("matplotlib")
    if any(system.space for system in config.systems.values()):
        require_research_extra("optuna")
    plan = make_plan(config, study.data, study.norms, only)
    progress = study.progress
    with workspace.claim(study.out, "replication"):
        results = _write(study.out, plan, run_systems(plan, study.out, progress))
    print(format_overview(results))
    progress(f"Wrote results.json, results.md and {plots.FOLDER} in {study.out}")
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
