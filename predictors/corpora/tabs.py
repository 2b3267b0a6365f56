"""The shared tasks' files. They quote no cell, so a CSV reader would misread quotation marks."""

import re
from pathlib import Path

from predictors.tables import Row
from predictors.text.files import read_text

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


def tab_rows(path: Path) -> list[Row]:
    """Without the empty ones."""
    numbered = enumerate(read_text(path).split("\n"), start=1)
    return [Row(number, line.rstrip().split("\t")) for number, line in numbered if line.strip()]


def unquoted(cell: str) -> str:
    """Undo the quoting of a spreadsheet that saved the file."""
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell
