"""Run a comparison of models from a config, and write its results, tables and plots. It resumes."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from predictors.corpora import Record
from predictors.errors import InputError
from predictors.evaluation import workspace
from predictors.evaluation.recipes import require_research_extra
from predictors.evaluation.report import compare_scores
from predictors.evaluation.subsets import STAGES, one_user_per_document, stages
from predictors.files import write_json, write_text
from predictors.lookup.model import measure_by_band, measure_groups
from predictors.replication.dlu import page
from predictors.replication.dlu.config import Config, Data, System, earlier_files, read_config
from predictors.replication.dlu.page import Results, format_overview, format_page, title_of
from predictors.replication.dlu.systems import (
    Finished,
    Outcomes,
    Plan,
    Scored,
    Unfinished,
    make_plan,
    run_systems,
)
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
    progress(f"Wrote results.json, results.md and {page.PLOTS} in {study.out}")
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
    write_json(out / "results.json", results)
    shutil.rmtree(out / page.PLOTS, ignore_errors=True)
    for folder, name, scored in scored_sets(plan, outcomes):
        title = title_of(folder, name)
        pictures[title] = page.draw_plots(out, title, plan.data[folder].files[name], scored)
    write_text(out / "results.md", format_page(results, pictures))
    return results


def gather_results(plan: Plan, outcomes: Outcomes) -> Results:
    config = plan.config
    return {
        "description": config.description,
        "systems": {name: _describe(each, outcomes[name]) for name, each in config.systems.items()},
        "sets": [
            _set_results(config, folder, plan.data[folder], name, scored)
            for folder, name, scored in scored_sets(plan, outcomes)
        ],
    }


def scored_sets(plan: Plan, outcomes: Outcomes) -> Iterator[tuple[str, str, dict[str, Scored]]]:
    """Yield each data folder and set that some system has scored, with each system's scores."""
    for folder, data in plan.data.items():
        finished = {
            name: outcome
            for name, outcome in outcomes.items()
            if isinstance(outcome, Finished) and plan.config.systems[name].data == folder
        }
        for name in data.sets if finished else ():
            yield folder, name, {system: each.sets[name] for system, each in finished.items()}


def _describe(system: System, outcome: Finished | Unfinished) -> Results:
    recipe = system.recipe
    start = system.parent or (str(recipe.init_from) if recipe.init_from else None)
    about = {"kind": recipe.kind, "data": system.data, "init_from": start}
    if isinstance(outcome, Unfinished):
        return about | outcome._asdict()
    return about | {"status": "finished"} | outcome.training


def _set_results(
    config: Config, folder: str, data: Data, name: str, scored: Mapping[str, Scored]
) -> Results:
    records = data.files[name]
    history = [record for file in earlier_files(name) for record in data.files[file]]
    stage_of, shared = stages(records, history), _shared_readings(*scored.values())
    trained_on = {(each.user_id, each.order, each.tokens) for each in data.files["train"]}
    return {
        "data": folder,
        "name": name,
        "fingerprint": data.fingerprints[name],
        "readings": len(records),
        "learners": len({record.user_id for record in records}),
        "documents": len({record.doc_id for record in records}),
        "also_in_train": sum((r.user_id, r.order, r.tokens) in trained_on for r in records),
        "shared_readings": len(shared),
        "systems": {
            system: _measure(records, each, stage_of, shared) for system, each in scored.items()
        },
        # As in the paper, only the main set is tested, so that the family stays small.
        "comparisons": list(_compare(config, records, scored)) if name == data.sets[0] else [],
    }


def _shared_readings(*scored: Scored) -> list[int]:
    return sorted(set.intersection(*(set(each.scores) for each in scored)))


def _measure(
    everything: Sequence[Record], scored: Scored, stage_of: Sequence[str], shared: Sequence[int]
) -> Results:
    def by_band(places: Sequence[int]) -> Results:
        records = [everything[at] for at in places]
        return measure_by_band(records, [scored.scores[at] for at in places], scored.threshold)

    def by_group(groups: Sequence[str], names: Sequence[str]) -> Results:
        own = [groups[at] for at in places]
        return measure_groups(records, [*scored.scores.values()], scored.threshold, own, names)

    places = list(scored.scores)
    records = [everything[at] for at in places]
    genres = [str(record.extra.get("genre") or "unk") for record in everything]
    return {
        "readings": len(records),
        "threshold": scored.threshold,
        "counts": scored.counts,
        "seconds": scored.seconds,
        "bands": by_band(places),
        "genres": by_group(genres, sorted(set(genres))) if set(genres) != {"unk"} else {},
        "stages": by_group(stage_of, STAGES),
        "one_user_per_document": by_band([places[at] for at in one_user_per_document(records)]),
        "shared_readings": by_band(shared)["All"],
    }


def _compare(
    config: Config, records: Sequence[Record], scored: Mapping[str, Scored]
) -> Iterator[Results]:
    """The correction is for every test that the config plans, whether or not it could be made."""
    family = sum(len(comparison.metrics) for comparison in config.comparisons)
    for first, second, metrics in config.comparisons:
        if first in scored and second in scored:
            places = _shared_readings(scored[first], scored[second])
            shared = [records[at] for at in places]
            if {0, 1} <= {label for record in shared for label in record.labels}:
                ours, theirs = ([scored[n].scores[at] for at in places] for n in (first, second))
                names = {"first": first, "second": second, "readings": len(places)}
                yield names | compare_scores(shared, ours, theirs, family, metrics)
