"""A comparison's config: its systems, and which of them to test against each other."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from predictors.errors import InputError
from predictors.evaluation.comparison import TESTS
from predictors.evaluation.recipes import Recipe
from predictors.evaluation.search import TRIALS
from predictors.evaluation.spaces import Space, make_space
from predictors.evaluation.toml_tables import check_table, located, read_toml
from predictors.lookup import KINDS
from predictors.lookup.training import check_options

SHIPPED = {path.stem: path for path in sorted(Path(__file__).with_name("configs").glob("*.toml"))}
DEFAULT = "two-cores"

_CONFIG_KEYS = {
    "description": (str,),
    "self_reports": (bool,),
    "optional_data": (list,),
    "systems": (dict,),
    "comparisons": (list,),
}
_SYSTEM_KEYS = {
    "kind": (str,),
    "encoder": (str,),
    "settings": (dict,),
    "data": (str,),
    "init_from": (str,),
    "search": (str, dict),
    "trials": (int,),
    "selected": (dict,),
    "most_readings": (int,),
}
_COMPARISON_KEYS = {"first": (str,), "second": (str,), "metrics": (list,)}


@dataclass(frozen=True)
class System:
    """`data` is a folder, or "" for the main one. `parent` is the system that it starts from."""

    name: str
    recipe: Recipe
    data: str
    parent: str | None
    space: Space | None
    trials: int
    most_readings: int | None


class Comparison(NamedTuple):
    first: str
    second: str
    metrics: Sequence[str] = tuple(TESTS)


class Config(NamedTuple):
    systems: dict[str, System]
    comparisons: list[Comparison]
    description: str = ""
    self_reports: bool = True
    optional_data: Sequence[str] = ()


def read_config(name_or_file: str, *, search_again: bool = False) -> Config:
    """`search_again` runs the searches whose outcomes the config gives as `selected`."""
    path = SHIPPED.get(name_or_file, Path(name_or_file))
    if not path.exists():
        raise InputError(f"There is no config at {path}. Name {', '.join(SHIPPED)} or a TOML file.")
    table = read_toml(path)
    with located(path):
        check_table(table, _CONFIG_KEYS)
        if not table.get("systems"):
            raise InputError("It has no system. Add a table such as [systems.NAME], with a kind.")
    systems: dict[str, System] = {}
    for name, fields in table["systems"].items():
        with located(f"{path}, system {name}"):
            systems[name] = _system(name, fields, systems, search_again)
    comparisons = []
    for number, fields in enumerate(table.get("comparisons", ()), start=1):
        with located(f"{path}, comparison {number}"):
            comparisons.append(_comparison(fields, systems))
    table.update(systems=systems, comparisons=comparisons)
    return Config(**table)


def _system(name: str, table: Any, above: Mapping[str, System], search_again: bool) -> System:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", name):
        raise InputError("Its name is a folder's too. Use up to 60 of a-z, 0-9, - and _.")
    check_table(table, _SYSTEM_KEYS, "kind")
    for key in ("trials", "most_readings"):
        if table.get(key, 1) < 1:
            raise InputError(f"{key} must be 1 or more.")
    if "search" not in table and (needless := sorted({"trials", "selected"} & table.keys())):
        raise InputError(f"{needless[0]} belongs to a search. Add search, or remove it.")
    start = table.get("init_from")
    check_options(table["kind"], encoder=table.get("encoder"), init_from=start)
    parent = start if start in above else None
    if start and "encoder" in table:
        raise InputError("init_from brings its own encoder. Remove one of the two keys.")
    if parent and "encoder" not in KINDS[above[parent].recipe.kind].inputs:
        raise InputError(f"init_from needs a system that has an encoder, and {parent} has none.")
    folder = Path(start).expanduser() if start and not parent else None
    if folder and not folder.is_dir():
        raise InputError(f"init_from must be a system above it or a model folder, not {start!r}.")
    recipe = Recipe(table["kind"], table.get("settings", {}), table.get("encoder"), None, folder)
    space = make_space(table["search"], recipe) if "search" in table else None
    selected = recipe.changed(table.get("selected", {}))
    selected.all_settings()
    if "selected" in table and not search_again:
        recipe, space = selected, None
    trials, most = table.get("trials", TRIALS), table.get("most_readings")
    return System(name, recipe, table.get("data", ""), parent, space, trials, most)


def _comparison(table: Any, systems: Mapping[str, System]) -> Comparison:
    check_table(table, _COMPARISON_KEYS, "first", "second")
    first, second, metrics = comparison = Comparison(**table)
    if unknown := [name for name in (first, second) if name not in systems]:
        raise InputError(f"There is no system called {unknown[0]!r}. Choose {', '.join(systems)}.")
    if first == second or systems[first].data != systems[second].data:
        raise InputError("Name two systems that have the same data.")
    if not metrics or sorted(map(str, metrics)) != [name for name in TESTS if name in metrics]:
        raise InputError(f"metrics must list {' or '.join(TESTS)}, or both.")
    return comparison
