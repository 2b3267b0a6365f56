"""A reading's unchecked fields: give them our names, and stand in for the ids that they lack."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from predictors.errors import InputError
from predictors.files import fingerprint

_MOST_NAMES, _LONGEST_NAME = 40, 40
IDS = ("user_id", "doc_id", "order")
REQUIRED = (*IDS, "tokens", "labels")
OPTIONAL = ("l1", "cefr_self", "cefr_estimated", "highlighted", "withheld")
# Starts the `user_id` of a reading whose learner is not known.
UNIDENTIFIED = "unidentified-"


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


def parse_field_options(options: Iterable[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for option in options:
        ours, equals, theirs = (part.strip() for part in option.partition("="))
        if not equals:
            raise InputError(f"--field takes OURS=THEIRS, as in tokens=words, not {option!r}.")
        if names.setdefault(ours, theirs) != theirs:
            raise InputError(f"--field gives two names for {ours!r}. Keep one.")
    return names


def with_our_names(rows: Iterable[Row], names: Mapping[str, str]) -> Iterator[Row]:
    """Rename fields. `names` has theirs by ours, or "" for one of IDS that the file lacks."""
    for ours, theirs in names.items():
        if ours not in REQUIRED + OPTIONAL:
            known = listing(REQUIRED + OPTIONAL)
            raise InputError(f"--field OURS=THEIRS: {ours!r} is not one of ours: {known}.")
        if not theirs and ours not in IDS:
            raise InputError(f"--field {ours}= needs the file's name for it after the = sign.")
    absent = [ours for ours, theirs in names.items() if not theirs]
    sources = {ours: theirs for ours, theirs in names.items() if theirs}
    return with_made_up_ids(_renamed(rows, sources, absent), absent)


def with_made_up_ids(rows: Iterable[Row], absent: Collection[str] = IDS) -> Iterator[Row]:
    """Make the `absent` ids from the content, so that importing a file twice adds nothing.

    Every reading gets a learner of its own and order 0, so none is history for another.
    """
    if not absent:
        yield from rows
        return
    copies: Counter[str] = Counter()
    for place, fields in rows:
        reading = fingerprint([fields["tokens"], fields["labels"]])
        copies[reading] += 1
        ids = {
            "user_id": f"{UNIDENTIFIED}{reading}-{copies[reading]}",
            "doc_id": f"text-{fingerprint(fields['tokens'])}",
            "order": 0,
        }
        yield Row(place, fields | {name: ids[name] for name in absent})


def _renamed(rows: Iterable[Row], sources: Mapping[str, str], absent: list[str]) -> Iterator[Row]:
    needed = [ours for ours in REQUIRED if ours not in absent]
    found: dict[str, None] = {}
    for place, fields in rows:
        if missing := [ours for ours in needed if sources.get(ours, ours) not in fields]:
            raise problem(place, _missing(missing, sources, fields))
        found |= dict.fromkeys(fields)
        # A field that only shares one of our names must not be taken for it, nor be lost.
        kept = {
            f"original_{name}" if name in sources or name in absent else name: value
            for name, value in fields.items()
            if name not in sources.values()
        }
        taken = {ours: fields[theirs] for ours, theirs in sources.items() if theirs in fields}
        yield Row(place, kept | taken)
    # Some readings may lack an optional field, but if all do, its name was mistyped.
    if unused := [ours for ours, theirs in sources.items() if theirs not in found]:
        raise InputError(f"In every reading: {_missing(unused, sources, found)}")


def _missing(missing: list[str], sources: Mapping[str, str], found: Iterable[str]) -> str:
    options = " ".join(f"--field {ours}=NAME" for ours in missing)
    message = (
        f"missing field {listing(sources.get(ours, ours) for ours in missing)}. Fields found: "
        f"{listing(found)}. Tell import_dlu which to use with {options}."
    )
    if ids := [ours for ours in missing if ours in IDS]:
        message += f" If the file has no such field, leave NAME out: --field {ids[-1]}="
    return message
