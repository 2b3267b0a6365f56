"""Which classifiers to run on which splits, feature sets and window sizes."""

from itertools import product
from typing import Any, NamedTuple

from predictors.errors import InputError
from predictors.evaluation.toml_tables import check_table
from predictors.replication.davoodi.classifiers import CLASSIFIERS
from predictors.replication.davoodi.features import SETS

SPLITS = ("paper", "sentence", "official")
_CHOICES: dict[str, tuple[Any, ...]] = {
    "splits": SPLITS,
    "sets": tuple(SETS),
    "windows": tuple(range(7)),
    "classifiers": CLASSIFIERS,
}


class Trial(NamedTuple):
    split: str
    set: str
    window: int


class Config(NamedTuple):
    trees: int
    classifiers: dict[Trial, list[str]]


def parse_config(table: dict[str, Any]) -> Config:
    """Each [[grid]] is every combination of its lists. A list that is left out is complete."""
    check_table(table, {"trees": (int,), "grid": (list,)}, "trees", "grid")
    if table["trees"] < 1:
        raise InputError("trees must be above 0.")
    wanted: dict[Trial, set[str]] = {}
    for grid in table["grid"]:
        check_table(grid, dict.fromkeys(_CHOICES, (list,)))
        for key, values in grid.items():
            known = _CHOICES[key]
            if not values or any(v not in known or type(v) is not type(known[0]) for v in values):
                raise InputError(f"{key} must list some of {', '.join(map(str, known))}.")
        *axes, names = (grid.get(key, known) for key, known in _CHOICES.items())
        for trial in product(*axes):
            wanted.setdefault(Trial(*trial), set()).update(names)
    ordered = {trial: [n for n in CLASSIFIERS if n in names] for trial, names in wanted.items()}
    return Config(table["trees"], ordered)
