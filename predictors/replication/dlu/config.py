"""A comparison's inputs: a config of systems and tests, and folders of data.

A data folder has train.jsonl, dev.jsonl, and any more files to evaluate on.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from predictors.corpora import Record, read_records
from predictors.errors import InputError, located
from predictors.evaluation import Recipe, Space
from predictors.evaluation.recipes import make_space
from predictors.evaluation.report import TESTS
from predictors.evaluation.search import TRIALS
from predictors.evaluation.subsets import require_both_classes, require_unseen
from predictors.evaluation.workspace import fingerprint_records
from predictors.lookup import KINDS, check_options
from predictors.lookup.examples import tagged
from predictors.ml.settings import check_table, read_toml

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
# Where the main data may be, within the folder that the user names.
_PLACES = (".", "dlu", "learner-judgements")
# Learners recur across the splits. Any other set has its own people, whose ids may clash.
_HISTORY = {"dev": ("train",), "test": ("train", "dev")}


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
    """Read and check a config. `search_again` reruns searches that it gives as `selected`."""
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


@dataclass
class Data:
    folder: Path
    files: dict[str, list[Record]]
    _tagged: dict[str, list[Record]] = field(default_factory=dict)

    @property
    def sets(self) -> list[str]:
        """Those to evaluate on. The first is the main one: test, or else dev."""
        others = sorted(self.files.keys() - {"train", "dev", "test"})
        return [*(name for name in ("test", "dev") if name in self.files), *others]

    @cached_property
    def fingerprints(self) -> dict[str, str]:
        return {name: fingerprint_records(records) for name, records in self.files.items()}

    def tagged(self, name: str) -> list[Record]:
        if name not in self._tagged:
            self._tagged[name] = tagged(self.files[name])
        return self._tagged[name]


def earlier_files(name: str) -> tuple[str, ...]:
    """Return the files that supply more history for the learners of this one."""
    return _HISTORY.get(name, ())


def main_folder(root: Path) -> Path:
    return next((root / place for place in _PLACES if "train" in _paths(root / place)), root)


def read_data(folder: Path, *, self_reports: bool) -> Data:
    paths = _paths(folder)
    if missing := [name for name in ("train", "dev") if name not in paths]:
        raise InputError(
            f"There is no {folder / missing[0]}.jsonl. A data folder has train.jsonl and "
            "dev.jsonl in DLU format, and may have test.jsonl and more sets."
        )
    files = {name: list(read_records(path)) for name, path in paths.items()}
    for name, records in files.items():
        require_both_classes(records, paths[name])
        if name in ("dev", "test"):
            require_unseen(records, paths[name], files["train"])
        if not self_reports:
            files[name] = [replace(record, cefr_self=None) for record in records]
    return Data(folder, files)


def _paths(folder: Path) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for path in sorted(folder.glob("[!.]*.[jJ][sS][oO][nN][lL]")):
        if (twin := paths.setdefault(path.stem.lower(), path)) != path:
            raise InputError(f"{twin} and {path} differ only in case. Rename or remove one.")
    return paths
