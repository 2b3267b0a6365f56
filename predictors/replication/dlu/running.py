"""Run a config's systems in turn. One that cannot run does not stop the others."""

import traceback
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from predictors.errors import InputError
from predictors.learning.progress import Progress
from predictors.lookup import KINDS
from predictors.replication.dlu.config import Config, System
from predictors.replication.dlu.data import Data, main_folder, read_data
from predictors.replication.dlu.systems import MODEL, Finished, Job


class Unfinished(NamedTuple):
    status: Literal["failed", "not run"]
    cause: str


Outcomes = dict[str, Finished | Unfinished]


class Plan(NamedTuple):
    """`data` lacks the optional folders that are absent. `wanted` names the systems to run."""

    config: Config
    data: Mapping[str, Data]
    norms: Path | None
    wanted: Collection[str]


def make_plan(config: Config, root: Path, norms: Path | None, only: Collection[str] = ()) -> Plan:
    """Read and check all the data, so that no mistake comes to light after hours of training."""
    if unknown := [name for name in only if name not in config.systems]:
        names = ", ".join(config.systems)
        raise InputError(f"The config has no system called {unknown[0]!r}. It has {names}.")
    if norms and not norms.exists():
        raise InputError(f"There is no folder {norms}. Give --norms the folder of the ratings.")
    wanted = set(only or config.systems)
    for system in reversed(config.systems.values()):
        if system.name in wanted and system.parent:
            wanted.add(system.parent)
    optional = [name for name in config.optional_data if name not in _data_of(config, only)]
    data = {}
    for name in _data_of(config, config.systems):
        folder = root / Path(name).expanduser() if name else main_folder(root)
        if folder.exists() or name not in optional:
            data[name] = read_data(folder, self_reports=config.self_reports)
    beside = root / "norms"
    return Plan(config, data, norms or (beside if beside.is_dir() else None), wanted)


def run_systems(plan: Plan, out: Path, progress: Progress) -> Outcomes:
    outcomes: Outcomes = {}
    for name, system in plan.config.systems.items():
        outcomes[name] = _obstacle(system, plan, outcomes) or _run(system, plan, out, progress)
    return outcomes


def _data_of(config: Config, names: Collection[str]) -> list[str]:
    return list(dict.fromkeys(config.systems[name].data for name in names))


def _obstacle(system: System, plan: Plan, outcomes: Outcomes) -> Unfinished | None:
    if system.data not in plan.data:
        return Unfinished("not run", f"Its data folder, {system.data}, is optional and absent.")
    if system.parent and isinstance(outcomes[system.parent], Unfinished):
        cause = f"It starts from {system.parent}, which has not finished."
        return Unfinished("failed" if system.name in plan.wanted else "not run", cause)
    return None


def _run(system: System, plan: Plan, out: Path, progress: Progress) -> Finished | Unfinished:
    def say(message: str) -> None:
        progress(f"{system.name}: {message}")

    recipe = system.recipe
    if "norms" in KINDS[recipe.kind].inputs:
        recipe = replace(recipe, norms=plan.norms)
    if system.parent:
        recipe = replace(recipe, init_from=out / "systems" / system.parent / MODEL)
    job = Job(system, recipe, plan.data[system.data], out / "systems" / system.name, say)
    try:
        if job.is_finished():
            say("Already finished")
            return job.read()
        if system.name in plan.wanted:
            return job.run()
        return Unfinished("not run", "--only left it out, and it has no current results.")
    except (InputError, OSError) as error:
        cause = str(error)
    except Exception as error:  # Such as a GPU out of memory, in a run that takes days.
        say(traceback.format_exc())
        cause = f"{type(error).__name__}: {error}"
    say(f"Failed: {cause}")
    return Unfinished("failed", cause)
