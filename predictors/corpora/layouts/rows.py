from collections.abc import Iterable
from typing import Any, NamedTuple

from predictors.errors import InputError

_MOST_NAMES, _LONGEST_NAME = 40, 40


class Row(NamedTuple):
    """One reading's fields, unchecked. `place` names its file and line for messages."""

    place: str
    fields: dict[str, Any]


def problem(place: str, cause: object) -> InputError:
    return InputError(f"{place}: {cause}")


def listing(names: Iterable[str]) -> str:
    shown = [repr(name[:_LONGEST_NAME]) for name in names]
    more = f" and {len(shown) - _MOST_NAMES} more" if len(shown) > _MOST_NAMES else ""
    return ", ".join(shown[:_MOST_NAMES]) + more or "none"
