"""A kind's settings: a frozen dataclass with a default for each, changed by name."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from predictors.errors import InputError

Settings = TypeVar("Settings")

_EXPECTED = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


@dataclass(frozen=True)
class NoSettings:
    pass


def parse_assignments(assignments: Iterable[str]) -> dict[str, str]:
    parts = [assignment.partition("=") for assignment in assignments]
    if bad := [name for name, sign, _ in parts if not sign]:
        raise InputError(f"Write a setting as NAME=VALUE, not {bad[0]!r}.")
    return {name.strip(): value.strip() for name, _, value in parts}


def make_settings(cls: type[Settings], changes: Mapping[str, Any]) -> Settings:
    """Fields are bool, int, float, str or a Literal. Values may be text, as on a command line."""
    names, types = [field.name for field in fields(cls)], get_type_hints(cls)  # type: ignore[arg-type]
    if unknown := [name for name in changes if name not in names]:
        known = f"It has {', '.join(names)}." if names else "It has none."
        raise InputError(f"This model has no setting called {unknown[0]!r}. {known}")
    return cls(**{name: _convert(name, value, types[name]) for name, value in changes.items()})


def require(holds: bool, rule: str) -> None:
    """For a settings class's `__post_init__`."""
    if not holds:
        raise InputError(f"The setting {rule}.")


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
