"""A model's settings: frozen dataclasses, changed by name from a command line or a TOML file.

People write these by hand, so a misspelt name never passes unnoticed.
"""

import math
import reprlib
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from predictors.errors import InputError
from predictors.text import read_text

Settings = TypeVar("Settings")

_EXPECTED = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_FOR_ONE_LOSS = {"pos_weight": "bce", "gamma": "roc_star", "sample_size": "roc_star"}
_DESCRIPTIONS = {
    str: "text in quotes",
    int: "a whole number",
    float: "a decimal number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}


@dataclass(frozen=True)
class NoSettings:
    pass


def parse_assignments(assignments: Iterable[str]) -> dict[str, str]:
    parts = [assignment.partition("=") for assignment in assignments]
    if bad := [name for name, sign, _ in parts if not sign]:
        raise InputError(f"Write a setting as NAME=VALUE, not {bad[0]!r}.")
    return {name.strip(): value.strip() for name, _, value in parts}


def make_settings(cls: type[Settings], changes: Mapping[str, Any]) -> Settings:
    """Build settings from changes, which may be text. Fields are scalars or Literals."""
    names, types = [field.name for field in fields(cls)], get_type_hints(cls)  # type: ignore[arg-type]
    if unknown := [name for name in changes if name not in names]:
        known = f"It has {', '.join(names)}." if names else "It has none."
        raise InputError(f"This model has no setting called {unknown[0]!r}. {known}")
    return cls(**{name: _convert(name, value, types[name]) for name, value in changes.items()})


def require(holds: bool, rule: str) -> None:
    """Refuse a setting that breaks a rule. Call it from the class's `__post_init__`."""
    if not holds:
        raise InputError(f"The setting {rule}.")


def require_positive(settings: object, *names: str) -> None:
    for name in names:
        require(getattr(settings, name) > 0, f"{name} must be above 0")


def require_not_negative(settings: object, *names: str) -> None:
    for name in names:
        require(getattr(settings, name) >= 0, f"{name} must be 0 or more")


def _convert(name: str, value: Any, wanted: Any) -> Any:
    text = str(value)
    if get_origin(wanted) is Literal:
        choices = get_args(wanted)
        require(text.lower() in choices, f"{name} must be {' or '.join(choices)}, not {text!r}")
        return text.lower()
    try:
        converted = {"true": True, "false": False}[text.lower()] if wanted is bool else wanted(text)
    except (KeyError, ValueError):
        raise InputError(f"The setting {name} must be {_EXPECTED[wanted]}, not {text!r}.") from None
    require(wanted is not float or math.isfinite(converted), f"{name} must be a finite number")
    return converted


@dataclass(frozen=True)
class Schedule:
    """`learning_rate` is the encoder's, and `head_rate` that of the layers on top of it."""

    encoder: str = SMALL_ENCODER
    epochs: int = 3
    batch: int = 16
    learning_rate: float = 1e-4
    head_rate: float = 1e-3
    loss: Literal["mse", "rmse", "mae"] = "mse"
    seed: int = 0

    def __post_init__(self) -> None:
        require_positive(self, "epochs", "batch", "learning_rate", "head_rate")
        require(0 <= self.seed < 2**32, "seed must be from 0 to 4294967295")


@dataclass(frozen=True)
class Tuning:
    """How to fine-tune. docs/models/transformer.md explains each setting."""

    epochs: int = 2
    learning_rate: float = 1e-4
    head_boost: float = 20.0
    batch: int = 8
    loss: Literal["bce", "roc_star"] = "bce"
    pos_weight: float = 1.0
    gamma: float = 0.4
    sample_size: int = 2000
    frozen_embeddings: bool = True
    frozen_layers: int = 0
    most_steps: int = 0
    seed: int = 0

    def __post_init__(self) -> None:
        require_positive(
            self, "epochs", "learning_rate", "head_boost", "batch", "pos_weight", "sample_size"
        )
        require_not_negative(self, "frozen_layers", "most_steps")
        require(0 < self.gamma <= 1, "gamma must be above 0 and at most 1")
        for name, loss in _FOR_ONE_LOSS.items():
            is_default = getattr(self, name) == getattr(Tuning, name)
            require(is_default or self.loss == loss, f"{name} has no effect without loss={loss}")
        require(0 <= self.seed < 2**32, "seed must be from 0 to 4294967295")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None


def check_table(table: Any, types: Mapping[str, tuple[type, ...]], *required: str) -> None:
    keys = ", ".join(types)
    if not isinstance(table, dict):
        raise InputError(f"Write it as a table. Its keys are {keys}.")
    for key, value in table.items():
        if key not in types:
            raise InputError(f"There is no key called {key!r} here. The keys are {keys}.")
        if type(value) not in types[key]:
            expected = " or ".join(_DESCRIPTIONS[each] for each in types[key])
            raise InputError(f"{key} must be {expected}, not {reprlib.repr(value)}.")
    if missing := [key for key in required if key not in table]:
        raise InputError(f"The key {missing[0]} is missing. Add it.")
