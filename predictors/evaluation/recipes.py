"""All that decides what training gives, apart from the data, and the ranges to search it over."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from predictors.corpora import Record
from predictors.errors import InputError, located
from predictors.evaluation.workspace import fingerprint_place
from predictors.lookup import LookupModel, check_options, train_model
from predictors.ml import Progress
from predictors.ml.settings import check_table

# Tables 15 to 17 of the DLU paper differ only in the batch size, which they give per device.
PAPER_BATCHES = {"dlu": (4, 14, 2), "cwi": (8, 80, 2), "sep": (4, 44, 2)}
# It trained on four, so a search on one device takes four times that batch.
_PAPER_DEVICES = 4
_NUMBER = (int, float)
_RANGE_KEYS = {"low": _NUMBER, "high": _NUMBER, "step": _NUMBER, "log": (bool,)}


@dataclass(frozen=True)
class Recipe:
    kind: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    encoder: str | None = None
    norms: Path | None = None
    init_from: Path | None = None

    def changed(self, settings: Mapping[str, Any]) -> "Recipe":
        return replace(self, settings={**self.settings, **settings})

    def all_settings(self) -> dict[str, Any]:
        """Return the settings, checked and with the defaults filled in."""
        return asdict(check_options(self.kind, self.settings, **self._inputs()))

    def identity(self) -> dict[str, Any]:
        """Describe the recipe as JSON. A folder counts by its contents, so it may be moved."""
        inputs = {
            name: fingerprint_place(Path(value)) if Path(value).exists() else str(value)
            for name, value in self._inputs().items()
            if value
        }
        return {"kind": self.kind, "settings": self.all_settings(), **inputs}

    def train(
        self, records: Sequence[Record], checkpoints: Path, progress: Progress
    ) -> LookupModel:
        options: dict[str, Any] = {"settings": self.settings, **self._inputs()}
        return train_model(
            self.kind, records, checkpoints=checkpoints, progress=progress, **options
        )

    def _inputs(self) -> dict[str, Any]:
        return {"encoder": self.encoder, "norms": self.norms, "init_from": self.init_from}


def require_research_extra(library: str) -> None:
    if find_spec(library) is None:
        raise InputError(
            f"This needs {library}. Install the research extra: pip install '.[research]'"
        )


class Range(NamedTuple):
    """With both ends included. It is of whole numbers if `low` is an int."""

    low: float
    high: float
    step: float | None = None
    log: bool = False


Space = dict[str, Range]

_ANY_LOSS = {"epochs": Range(1, 30), "learning_rate": Range(1e-9, 1e-2, log=True)}
_BY_LOSS = {
    "bce": {"pos_weight": Range(0.8, 30.0)},
    "roc_star": {"gamma": Range(0.05, 0.75), "sample_size": Range(300, 10_000, 100)},
}


def make_space(given: str | Mapping[str, Any], recipe: Recipe) -> Space:
    """Make a space from the paper's name for it or a table, less the recipe's own settings."""
    space = _paper_space(given, recipe) if isinstance(given, str) else _own_space(given, recipe)
    space = {name: span for name, span in space.items() if name not in recipe.settings}
    if not space:
        raise InputError("There is nothing to search. Give a range for a setting that is not set.")
    for name, span in space.items():
        for end in (span.low, span.high):
            recipe.changed({name: end}).all_settings()
    return space


def _paper_space(name: str, recipe: Recipe) -> Space:
    if name not in PAPER_BATCHES:
        raise InputError(f"There is no space called {name!r}. Choose {', '.join(PAPER_BATCHES)}.")
    if recipe.kind != "transformer":
        raise InputError(
            f"The paper's spaces are for transformer. For {recipe.kind}, give your own ranges."
        )
    low, high, step = (_PAPER_DEVICES * size for size in PAPER_BATCHES[name])
    return _ANY_LOSS | _BY_LOSS[recipe.all_settings()["loss"]] | {"batch": Range(low, high, step)}


def _own_space(tables: Mapping[str, Any], recipe: Recipe) -> Space:
    types = {name: type(value) for name, value in recipe.all_settings().items()}
    numeric = [name for name in types if types[name] in _NUMBER]
    space = {}
    for name, table in tables.items():
        with located(f"the range of {name}"):
            if name not in numeric:
                known = ", ".join(numeric) or "none"
                raise InputError(f"{recipe.kind} has no such number to set. It has {known}.")
            check_table(table, _RANGE_KEYS, "low", "high")
            space[name] = _range(Range(**table), types[name])
    return space


def _range(span: Range, number: type) -> Range:
    low, high, step, log = span
    numbers = (low, high, 1 if step is None else step)
    if not all(map(math.isfinite, numbers)) or low >= high or numbers[2] <= 0:
        raise InputError("low must be under high, and step above zero, all finite.")
    if log and (low <= 0 or step):
        raise InputError("With log, low must be above zero and there can be no step.")
    if number is int and any(each % 1 for each in numbers):
        raise InputError("This setting takes whole numbers only.")
    return Range(number(low), number(high), step and number(step), log)
