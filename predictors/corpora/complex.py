"""CompLex (Shardlow et al.), the data of SemEval-2021 task 1: rated words and phrases."""

import re
from pathlib import Path
from typing import NamedTuple

from predictors.corpora.places import find
from predictors.corpora.tabs import tab_rows, unquoted
from predictors.errors import InputError
from predictors.tables import HEADER_WITHIN, heading, number_in

PARTS = {"words": "single", "phrases": "multi"}

_NEEDED = {"sentence", "token"}
_REMEDY = "Keep the layout of the shared task's files."


class Line(NamedTuple):
    """`sentence[start:end]` is the target. The test files were first given out with no score."""

    id: str
    genre: str
    sentence: str
    start: int
    end: int
    score: float | None


def read_part(folder: Path, part: str, split: str) -> list[Line]:
    """Only the training files must be there, and only they and the trial files need scores."""
    name = f"lcp_{PARTS[part]}_{split}.tsv"
    if (path := find(folder, name)) is not None:
        return read_lines(path, scored=split != "test")
    if split == "train":
        raise InputError(f"There is no {name} in {folder}. Name the folder of CompLex's files.")
    return []


def read_lines(path: Path, scored: bool) -> list[Line]:
    rows = tab_rows(path)
    headers = [[heading(cell) for cell in row.cells] for row in rows[:HEADER_WITHIN]]
    place = next((place for place, names in enumerate(headers) if set(names) >= _NEEDED), None)
    if place is None:
        raise InputError(
            f"{path} has no header with sentence and token, and tabs between them. {_REMEDY}"
        )
    header, lines = headers[place], []
    for number, cells in rows[place + 1 :]:
        try:
            lines.append(_line(header, cells, scored))
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error} {_REMEDY}") from None
    if not lines:
        raise InputError(f"{path} has a header and no rows. {_REMEDY}")
    return lines


def _line(header: list[str], cells: list[str], scored: bool) -> Line:
    if any(cell.strip() for cell in cells[len(header) :]):
        raise InputError("there are more cells than the header has.")
    fields = {name: unquoted(cell.strip()) for name, cell in zip(header, cells, strict=False)}
    sentence, token = (" ".join(fields.get(name, "").split()) for name in ("sentence", "token"))
    target = re.escape(token)
    found = re.search(rf"(?<!\w){target}(?!\w)", sentence) or re.search(target, sentence, re.I)
    if not token or not found:
        raise InputError(f"the sentence does not hold the token {token[:40]!r}.")
    given = fields.get("complexity", "")
    score = number_in(given)
    if (scored or given) and (score is None or not 0 <= score <= 1):
        raise InputError(f"complexity must be a number from 0 to 1, not {given[:40]!r}.")
    genre = fields.get("corpus") or fields.get("subcorpus", "")
    return Line(fields.get("id", ""), genre.lower(), sentence, *found.span(), score)
