"""Which columns of a roster hold the name, the first language and the level."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from readassist.classrooms.formats.spellings import folded, language_named, level_named

_WHO = r"(?:pupil|student|learner|child|participant)(?:s| s)?"
# For each part, its headings from the surest to the vaguest.
_HEADINGS = {
    "name": (
        r"full ?name|nombre (?:completo|y apellidos?)"
        r"|(?:first|last|(?:first |last |sur)?name) (?:and )?(?:first |last |sur)name|surname name",
        rf"names?|{_WHO}name|name of (?:the )?{_WHO}|nombre|nome|nom",
        rf"{_WHO}|alumn[oa]s?|estudiante|eleve|aluno",
    ),
    "first": (r"(?:first|given|fore|christian) ?names?|vorname|prenom", r"first"),
    "last": (
        r"(?:last|family|sur) ?names?|apellidos?|nachname|cognome|sobrenome",
        r"second name|last",
    ),
    "l1": (
        r"l ?1(?: language| code)?|(?:first|1st|native|mother) ?(?:language|lang|tongue)(?: l1)?"
        r"|l1 first language|lengua materna|lingua materna|langue maternelle|muttersprache",
        r"(?:home|main) language|language(?: spoken)? at home",
        r"languages?|lang|language code|idioma|lengua|lingua|langue|sprache",
    ),
    "level": (
        r"(?:english )?cefr?(?: ?level)?|level cefr",
        r"(?:english|language|current|proficiency) ?level|level (?:of|in) english",
        r"levels?|nivel|niveau|livello",
        r"reading level|lvl|(?:english )?proficiency",
    ),
}
_PATTERNS = [
    (part, rank, re.compile(rf"(?:{_WHO} )?(?:{pattern})"))
    for part, patterns in _HEADINGS.items()
    for rank, pattern in enumerate(patterns)
]
_LABEL = re.compile(r".*:|(?:class|group|course|level|year|teacher|english)(?: .*)?", re.IGNORECASE)
_ASIDE = re.compile(r"[(\[].*")


class Columns(NamedTuple):
    """Indexes of cells. `rivals` are pairs of columns with an equal claim to the same part."""

    names: list[int]
    l1: int | None
    level: int | None
    rivals: Sequence[tuple[int, int]] = ()
    may_hold_full_name: bool = False

    @property
    def are_enough(self) -> bool:
        return bool(self.names) and self.level is not None

    @property
    def used(self) -> list[int]:
        return [index for index in (*self.names, self.l1, self.level) if index is not None]


def headed_by(cells: Sequence[str]) -> Columns:
    """The columns, if these cells are taken as headings."""
    claims: dict[str, list[tuple[tuple[int, bool], int]]] = {}
    for index, cell in enumerate(cells):
        if cell and (claim := _claim(cell)):
            claims.setdefault(claim[0], []).append((claim[1], index))
    best, rivals = {}, []
    for part, found in claims.items():
        (doubt, best[part]), *others = sorted(found)
        rivals += [(best[part], index) for other, index in others if other == doubt]
    # Beside a first name, “Name” is the surname, and beside a surname it is the first name.
    parts = ("first", "last") if {"first", "last"} <= best.keys() else ("first", "name", "last")
    names = [best[part] for part in parts if part in best]
    return Columns(names, best.get("l1"), best.get("level"), rivals, "name" in parts)


def shown_by(cells: Sequence[str]) -> Columns | None:
    """The columns, if these cells are plainly a name, perhaps a language, and a level."""
    filled = [index for index, cell in enumerate(cells) if cell]
    if len(filled) < 2 or not level_named(cells[filled[-1]]):
        return None
    name, level = filled[0], filled[-1]
    if is_label(cells[name]):
        return None
    if level == name + 1:
        return Columns([name], None, level)
    if level == name + 2 and language_named(cells[name + 1]) is not None:
        return Columns([name], name + 1, level)
    return None


def is_label(text: str) -> bool:
    """A title such as “Class 7B, B1” has the shape of a pupil's row."""
    return bool(_LABEL.fullmatch(text))


def _claim(heading: str) -> tuple[str, tuple[int, bool]] | None:
    """The part that a heading names, and how doubtful that is."""
    for has_aside, text in ((False, heading), (True, _ASIDE.sub("", heading))):
        words = folded(text)
        for part, rank, pattern in _PATTERNS:
            if pattern.fullmatch(words):
                return part, (rank, has_aside)
    return None
