"""The rows of a table, from delimited text or an Excel workbook."""

import csv
import io
import math
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from predictors.errors import InputError
from predictors.text import read_text

SUFFIXES = {".csv", ".tab", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ""}
# Titles and notes may come first.
HEADER_WITHIN = 50
MOST_MEGABYTES = 50

_SEPARATORS = "\t,;|"
_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_STRINGS = "xl/sharedStrings.xml"
_COLUMN = re.compile("[A-Z]{1,3}")


class Row(NamedTuple):
    number: int
    cells: list[str]


def heading(cell: str) -> str:
    """A column's name without its case, spaces and marks."""
    return re.sub("[^a-z]", "", cell.lower())


def tables_in(folder: Path) -> list[Path]:
    # Names that start like this are the lock files and metadata of Excel and macOS.
    visible = (path for path in folder.iterdir() if not path.name.startswith((".", "~$")))
    return sorted(path for path in visible if path.suffix.lower() in SUFFIXES)


def read_rows(path: Path, column: str) -> list[Row]:
    """The rows of the table that has this `heading`, or none."""
    if not path.is_file():
        return []
    _check_size(path, path.stat().st_size)
    readings = _sheets(path) if path.suffix.lower() == ".xlsx" else _splittings(path)
    try:
        for rows in readings:
            top = list(islice(rows, HEADER_WITHIN))
            if any(column in map(heading, row.cells) for row in top if len(row.cells) > 1):
                return [*top, *rows]
    except (
        csv.Error, zipfile.BadZipFile, zlib.error, ElementTree.ParseError, LookupError, OSError,
    ) as error:  # fmt: skip
        raise InputError(
            f"{path} cannot be read as a table ({error}). Download it again, or save it as CSV."
        ) from error
    return []


def read_columns(path: Path, columns: Sequence[str]) -> list[Row] | None:
    """The cells under these headings, in each row that has any. None without such a header."""
    wanted, rows = [heading(name) for name in columns], read_rows(path, heading(columns[-1]))
    for place, top in enumerate(rows[:HEADER_WITHIN]):
        header = [heading(cell) for cell in top.cells]
        if set(wanted) <= set(header):
            return list(_under(path, header, wanted, rows[place + 1 :]))
    return None


def number_in(cell: str) -> float | None:
    """A finite number, with a decimal point or a decimal comma."""
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def _under(path: Path, header: list[str], wanted: list[str], rows: list[Row]) -> Iterator[Row]:
    if twice := [name for name in wanted if header.count(name) > 1]:
        raise InputError(f"{path} has the column {twice[0]} twice. Keep one of them.")
    places = [header.index(name) for name in wanted]
    for number, cells in rows:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise InputError(
                f"{path}, row {number} has more cells than the header. Put quotes around a cell "
                "that holds the separator."
            )
        picked = [cells[place].strip() if place < len(cells) else "" for place in places]
        if any(picked) and list(map(heading, picked)) != wanted:
            yield Row(number, picked)


def _check_size(path: Path, size: int) -> None:
    if size > MOST_MEGABYTES * 10**6:
        raise InputError(f"{path} holds over {MOST_MEGABYTES} MB. Save only the ratings, as CSV.")


def _splittings(path: Path) -> Iterator[Iterator[Row]]:
    text = read_text(path)
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        yield (Row(*numbered) for numbered in enumerate(reader, start=1))


def _sheets(path: Path) -> Iterator[Iterator[Row]]:
    with zipfile.ZipFile(path) as book:
        _check_size(path, sum(entry.file_size for entry in book.infolist()))
        shared = ElementTree.fromstring(
            book.read(_STRINGS) if _STRINGS in book.namelist() else "<none/>"
        )
        strings = {str(index): _text(entry) for index, entry in enumerate(shared)}
        for name in filter(_SHEET.fullmatch, book.namelist()):
            rows = ElementTree.fromstring(book.read(name)).iterfind(".//{*}row")
            yield (_row(place, row, strings) for place, row in enumerate(rows, start=1))


def _row(place: int, row: ElementTree.Element, strings: dict[str, str]) -> Row:
    cells: list[str] = []
    for cell in row.iterfind("{*}c"):
        # A workbook leaves empty cells out.
        if letters := _COLUMN.match(cell.get("r", "")):
            column = sum(26**i * (ord(each) - 64) for i, each in enumerate(letters[0][::-1]))
            cells += [""] * (column - 1 - len(cells))
        value, kind = cell.findtext("{*}v") or _text(cell), cell.get("t")
        # Excel turns the words "true" and "false" into truth values.
        names = {"s": strings, "b": {"0": "false", "1": "true"}}.get(kind or "")
        cells.append(value if names is None else names[value])
    number = row.get("r", "")
    return Row(int(number) if number.isdecimal() else place, cells)


def _text(element: ElementTree.Element) -> str:
    return "".join(run.text or "" for run in element.iterfind(".//{*}t"))
