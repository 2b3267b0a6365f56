"""A CSV file or a workbook as rows of text, numbered as a spreadsheet shows them."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import count, islice
from pathlib import PurePath
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from predictors.errors import InputError
from predictors.text.cleaning import clean_characters
from readassist.library.importers.archives import opened_archive
from readassist.library.importers.decoding import decode
from readassist.library.importers.headers import LINES_BEFORE_HEADER, possible_headers

MOST_ROWS, MOST_COLUMNS, MOST_SHEETS = 1000, 100, 30

_LONGEST_CELL, _LONGEST_HEADER, _LAST_ROW_OF_EXCEL = 1000, 2000, 2**20
_OTHER_KINDS = frozenset({".xls", ".xlsb", ".ods", ".numbers", ".doc", ".docx", ".odt", ".pdf"})
_ZIP, _OLD_OR_LOCKED_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Excel obeys this line, and does not show it as a row.
_SEPARATOR_LINE = re.compile(r'\A"?sep=[^\n]"?[,;\t]*\n', re.IGNORECASE)

# How much some cells look like the start of the table that is wanted. Zero is not at all.
Likeness = Callable[[Sequence[str]], int]


class Row(NamedTuple):
    """`unworked` are the cells that hold a formula's error, or a formula with no saved result."""

    number: int
    cells: Sequence[str]
    unworked: frozenset[int] = frozenset()
    has_broken_quotes: bool = False

    def cell(self, index: int | None) -> str:
        return self.cells[index] if index is not None and index < len(self.cells) else ""


class Table(NamedTuple):
    """The rows that are not empty. There is one over `MOST_ROWS` if the rest were left unread."""

    rows: list[Row]
    title: str = ""
    separator: str = ""
    is_windows_1252: bool = False


def read_tables(file_name: str, content: bytes, likeness: Likeness) -> list[Table]:
    """Every visible sheet. A CSV file's separator is the one that gives the greatest `likeness`."""
    kind = PurePath(file_name).suffix.lower()
    if kind in _OTHER_KINDS:
        message = _("%s files cannot be read. Save the list as .xlsx or “CSV UTF-8”.")
        raise InputError(message % kind)
    if content.startswith(_OLD_OR_LOCKED_OFFICE):
        raise InputError(
            _("This file has a password or an old format. Save it as .xlsx with no password.")
        )
    try:
        if kind == ".xlsx" or content.startswith(_ZIP):
            return _sheets(content, likeness)
        return [_text_table(content, likeness)]
    except InputError as error:
        raise InputError(_("This file cannot be read: %s.") % error) from error


def _clean(cell: str) -> str:
    # Spaces first, since cleaning would join the words on either side of some line breaks.
    spaced = " ".join(cell.split())[:_LONGEST_CELL]
    return " ".join(clean_characters(spaced).split()) if spaced else ""


def _text_table(content: bytes, likeness: Likeness) -> Table:
    # A few names are too little to detect an encoding by: `Núñez` often comes out as `Núńez`.
    text = decode(content, "windows-1252")
    lines = io.StringIO(_SEPARATOR_LINE.sub("", io.StringIO(text, newline=None).read())).readlines()
    filled = (line[:_LONGEST_HEADER] for line in lines if line.strip(",;|\t\n "))
    separator = max(
        possible_headers(filled),
        key=lambda header: likeness([_clean(cell) for cell in header[2][:MOST_COLUMNS]]),
        default=(0, ",", []),
    )[1]
    rows = list(islice(_text_rows(lines, separator), MOST_ROWS + 1))
    return Table(rows, "", separator, text.encode("windows-1252", errors="replace") == content)


def _text_rows(lines: Sequence[str], separator: str) -> Iterator[Row]:
    # Strict, or an open quotation mark would swallow pupils; but strictness forbids padding.
    padding = re.compile(rf'" +(?={re.escape(separator)}|$)')
    unpadded = (padding.sub('"', line) for line in lines)
    reader = csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=True)
    for number in count(1):
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield Row(number, [], has_broken_quotes=True)
            continue
        if any(cells) and any(cleaned := [_clean(cell) for cell in cells[:MOST_COLUMNS]]):
            yield Row(number, cleaned)


def _sheets(content: bytes, likeness: Likeness) -> list[Table]:
    from openpyxl import load_workbook  # Slow to load, and few requests need it.

    def opened(*, results: bool) -> Any:
        return load_workbook(
            io.BytesIO(content), read_only=True, data_only=results, keep_links=False
        )

    with (
        opened_archive(content, "an Excel workbook (.xlsx)"),
        closing(opened(results=False)) as typed,
        closing(opened(results=True)) as saved,
    ):
        visible = [sheet for sheet in typed.worksheets if sheet.sheet_state == "visible"]
        if len(visible) > MOST_SHEETS:
            message = _("it has over %d sheets; copy the class list to a new file")
            raise InputError(message % MOST_SHEETS)
        return [
            Table(_worth_reading(_sheet_rows(sheet, saved[sheet.title]), likeness), sheet.title)
            for sheet in visible
        ]


def _worth_reading(rows: Iterator[Row], likeness: Likeness) -> list[Row]:
    """Only the top of a sheet that holds something else, such as a year's marks."""
    top = list(islice(rows, LINES_BEFORE_HEADER))
    if any(likeness(row.cells) for row in top):
        return [*top, *islice(rows, MOST_ROWS + 1 - len(top))]
    return top


def _sheet_rows(typed: Any, saved: Any) -> Iterator[Row]:
    """Only the sheet as typed tells an empty cell from a formula that was never worked out."""
    # A sheet's own statement of its size may be far too large, or too small.
    bounds = {"max_row": _LAST_ROW_OF_EXCEL, "max_col": MOST_COLUMNS}
    results = enumerate(saved.iter_rows(**bounds), start=1)
    empty = (None,) * MOST_COLUMNS
    for number, values in enumerate(typed.iter_rows(**bounds, values_only=True), start=1):
        if values is empty or values == empty:
            empty = values
            continue
        cells = next(cells for place, cells in results if place == number)
        read = [_read_cell(value, cell) for value, cell in zip(values, cells, strict=True)]
        if any(texts := [text for text, _is_unworked in read]):
            unworked = (index for index, (_text, is_unworked) in enumerate(read) if is_unworked)
            yield Row(number, texts, frozenset(unworked))


def _read_cell(typed: Any, saved: Any) -> tuple[str, bool]:
    if typed is None or (saved.value is None and saved.data_type == "str"):
        return "", False
    if saved.value is None:
        formula = _clean(str(getattr(typed, "text", typed)))
        # With no cell or function in it, this is text that another program failed to mark as text.
        return formula, any(map(str.isalpha, formula))

    from openpyxl.utils.escape import unescape

    is_whole = isinstance(saved.value, float) and saved.value.is_integer()
    text = str(int(saved.value) if is_whole else saved.value)
    return _clean(unescape(text)), saved.data_type == "e"
