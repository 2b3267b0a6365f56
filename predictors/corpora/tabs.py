"""Find a shared task's files, whatever their case, and split their rows at tabs.

They quote no cell, so a CSV reader would misread quotation marks.
"""

import re
from pathlib import Path

from predictors.tables import Row
from predictors.text import read_text

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


def tab_rows(path: Path) -> list[Row]:
    """Split a file's lines at tabs, leaving out the empty ones."""
    numbered = enumerate(read_text(path).split("\n"), start=1)
    return [Row(number, line.rstrip().split("\t")) for number, line in numbered if line.strip()]


def unquoted(cell: str) -> str:
    """Undo the quoting of a spreadsheet that saved the file."""
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def find(folder: Path, name: str) -> Path | None:
    found = (path for path in sorted(folder.glob("*")) if path.name.lower() == name.lower())
    return next(found, None)


def data_folder(place: Path, name: str) -> Path:
    """Find a data set's folder, named directly or through one that holds several sets."""
    inner = find(place, name)
    return inner if inner and inner.is_dir() else place


def in_or_beside(folder: Path, name: str) -> Path | None:
    return find(folder, name) or find(folder.absolute().parent, name)
