"""TOML as people write it by hand, where a misspelt key must not pass unnoticed."""

import reprlib
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from predictors.errors import InputError
from predictors.text import read_text

_DESCRIPTIONS = {
    str: "text in quotes",
    int: "a whole number",
    float: "a decimal number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}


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


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put the place before the message of any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
