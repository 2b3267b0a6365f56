"""The DLU format: JSON Lines, one reading of one text by one learner a line."""

import json
import math
import re
import reprlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from predictors.errors import InputError
from predictors.text.document import Document

IGNORED = -100
CEFR_LEVELS = ("A1", "A2", "B1", "B2", "C1", "C2")

_REQUIRED = ("user_id", "doc_id", "order", "tokens", "labels")
_FIELDS = ("user_id", "doc_id", "order", "l1", "cefr_self", "cefr_estimated", "tokens", "labels")
_UNKNOWN = frozenset({"", "unk", "unknown", "n/a", "null", "none"})
_ORDER_LIMIT = 2**31
_ORDER_ADVICE = "It counts a learner's readings, without quotes: 0, 1, 2..."
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


@dataclass(frozen=True)
class Record:
    """One reading. A label is 1 (looked up), 0 (not) or IGNORED (no content word, or not seen).

    `extra` holds any other JSON fields. Models read two of them, both lists of token indices:
    "highlighted" (shown highlighted) and "withheld" (eligible, but left plain at random).
    `document` is an analysis of the tokens that saves tagging them again; it is not serialised.
    """

    user_id: str
    doc_id: str
    order: int
    l1: str | None
    cefr_self: str | None
    cefr_estimated: str | None
    tokens: tuple[str, ...]
    labels: tuple[int, ...]
    extra: Mapping[str, Any] = field(default_factory=dict)
    document: Document | None = field(default=None, compare=False, repr=False)

    def to_json(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in _FIELDS}
        fields.update(tokens=list(self.tokens), labels=list(self.labels))
        return fields | {name: value for name, value in self.extra.items() if name not in fields}


def read_records(path: str | Path) -> Iterator[Record]:
    """The records of a file. An InputError names the file, the line and what is wrong with it."""
    empty = True
    for number, line in _numbered_lines(Path(path)):
        try:
            record = parse_record(_decode(line))
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        except RecursionError:
            raise InputError(f"{path}, line {number}: the JSON is nested too deeply.") from None
        empty = False
        yield record
    if empty:
        raise InputError(f"{path} is empty. A DLU file has one JSON object a line.")


def parse_record(fields: Mapping[str, Any]) -> Record:
    if missing := [name for name in _REQUIRED if name not in fields]:
        raise InputError(f"missing field {', '.join(map(repr, missing))}.")
    if empty := [name for name in _REQUIRED if fields[name] is None]:
        remedy = _ORDER_ADVICE if empty[0] == "order" else "Every reading needs a value for it."
        raise InputError(f"{empty[0]!r} is null. {remedy}")
    for name, value in fields.items():
        _check_storable([name, value], name)
    tokens = _tokens(fields["tokens"])
    extra = {name: value for name, value in fields.items() if name not in _FIELDS}
    return Record(
        user_id=_identifier(fields, "user_id"),
        doc_id=_identifier(fields, "doc_id"),
        order=_order(fields["order"]),
        l1=_optional_text(fields, "l1"),
        cefr_self=_level(fields, "cefr_self"),
        cefr_estimated=_level(fields, "cefr_estimated"),
        tokens=tokens,
        labels=_labels(fields["labels"], len(tokens)),
        extra=_checked_exposure(extra, len(tokens)),
    )


def _numbered_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    try:
        with path.open("rb") as file:
            # A lone carriage return ends a line too.
            numbered = enumerate((line for part in file for line in part.splitlines()), start=1)
            yield from ((n, line) for n, line in numbered if line.strip(b"\xef\xbb\xbf \t\r\n"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _decode(line: bytes) -> dict[str, Any]:
    advice = "A DLU file has one whole JSON object a line."
    not_utf8 = "not UTF-8 text. Save the file as UTF-8."
    if b"\0" in line:  # UTF-16 can otherwise pass for UTF-8.
        raise InputError(not_utf8)
    if line.lstrip(b"\xef\xbb\xbf \t").startswith(b"["):
        raise InputError(
            f"this starts a JSON array. {advice} Convert an array of readings with: "
            "jq -c '.[]' FILE > NEW_FILE"
        )
    try:
        fields = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(not_utf8) from None
    except json.JSONDecodeError as error:
        raise InputError(f"bad JSON ({error.msg}, column {error.pos + 1}). {advice}") from None
    except ValueError:
        raise InputError("bad JSON (a number has too many digits).") from None
    if not isinstance(fields, dict):
        raise InputError(f"not a JSON object. {advice}")
    return fields


def _check_storable(value: object, name: str) -> None:
    """Refuse what Python's JSON reader lets through but a database cannot hold."""
    if isinstance(value, str) and _UNSTORABLE.search(value):
        raise InputError(f"{name!a} holds a NUL character or a lone surrogate. Remove it.")
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(
            f"{name!a} holds NaN or infinity. Give a value, or null if it is optional."
        )
    if isinstance(value, Mapping):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple):
        for item in value:
            if not isinstance(item, int):
                _check_storable(item, name)


def _is_whole(value: object) -> bool:
    # Data frames write 1 as 1.0.
    return type(value) is int or (type(value) is float and value.is_integer())


def _identifier(fields: Mapping[str, Any], name: str) -> str:
    value = fields[name]
    if _is_whole(value):
        return str(int(value))
    if isinstance(value, str) and value.strip():
        return value.strip()
    raise InputError(f"{name!r} must be text or a whole number, not {reprlib.repr(value)}.")


def _order(value: Any) -> int:
    if not _is_whole(value) or not -_ORDER_LIMIT <= value < _ORDER_LIMIT:
        raise InputError(
            f"'order' must be a whole number that fits 32 bits, not {reprlib.repr(value)}. "
            f"{_ORDER_ADVICE}"
        )
    return int(value)


def _optional_text(fields: Mapping[str, Any], name: str) -> str | None:
    value = fields.get(name)
    if value is None:
        return None
    if not isinstance(value, str):
        raise InputError(f"{name!r} must be text or null, not {reprlib.repr(value)}.")
    text = value.strip().lower()
    return None if text in _UNKNOWN else text


def _level(fields: Mapping[str, Any], name: str) -> str | None:
    text = _optional_text(fields, name)
    level = text and text.upper().removesuffix("+")
    if level is not None and level not in CEFR_LEVELS:
        levels = ", ".join(CEFR_LEVELS)
        raise InputError(f"{name!r} must be {levels} or null, not {reprlib.repr(fields[name])}.")
    return level


def _tokens(value: object) -> tuple[str, ...]:
    if not isinstance(value, list | tuple) or not value:
        raise InputError("'tokens' must be a list of at least one token.")
    for index, token in enumerate(value):
        if not isinstance(token, str):
            raise InputError(f"token {index} must be text in quotes, not {reprlib.repr(token)}.")
    return tuple(value)


def _labels(value: object, length: int) -> tuple[int, ...]:
    if not isinstance(value, list | tuple):
        raise InputError("'labels' must be a list with one label a token.")
    if len(value) != length:
        raise InputError(f"there are {length} tokens but {len(value)} labels; each needs one.")
    for index, label in enumerate(value):
        if not _is_whole(label) or label not in (0, 1, IGNORED):
            raise InputError(f"label {index} must be 0, 1 or {IGNORED}, not {reprlib.repr(label)}.")
    return tuple(map(int, value))


def _checked_exposure(extra: dict[str, Any], length: int) -> dict[str, Any]:
    present = [name for name in ("highlighted", "withheld") if extra.get(name) is not None]
    for name in present:
        indices = extra[name]
        if not isinstance(indices, list | tuple) or not all(
            type(index) is int and 0 <= index < length for index in indices
        ):
            raise InputError(f"{name!r} must be a list of token indices from 0 to {length - 1}.")
    if len(present) == 2 and (both := set(extra["highlighted"]) & set(extra["withheld"])):
        raise InputError(f"token {min(both)} cannot be both highlighted and withheld.")
    return extra
