"""The rows of a CSV file. Every line is in a row or in a named failure."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from predictors.errors import InputError
from predictors.text import normalise
from readassist.library.importers.dates import possible_dates
from readassist.library.importers.headers import possible_headers
from readassist.library.importers.sources import full_address

COLUMNS = ("url", "date", "title", "text", "source", "licence")
_SPELLINGS = {"license": "licence", "link": "url"}
_SENTENCE_GOES_ON = re.compile(r" [a-z]+[ ,]| [a-z]+\.?$")


class _Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def read_rows(lines: Sequence[str]) -> Iterator[tuple[int, dict[str, str] | InputError]]:
    """The number of each row's first line, and its cells by column or what is wrong with it."""
    header = _find_header(lines)
    remedy = f"a cell that holds {header.separator!r} or a line break needs quotation marks"
    start, after_fault = header.line + 1, False
    while start < len(lines):
        cells, end = _next_row(lines, start, header)
        if cells is not None and _is_filler(cells, header):
            start = end
            continue
        row: dict[str, str] | InputError
        if cells is None:
            row = _broken_quotes(start, end)
        elif not _fits(cells, header):
            row = InputError(
                f"the row has {len(cells)} cell{'s' * (len(cells) > 1)} "
                f"and the header has {len(header.names)}; {remedy}"
            )
        elif _is_prose(lines[start], header, after_fault=after_fault):
            row = InputError(f"this looks like more of the text above; {remedy}")
        else:
            by_name = dict(zip(header.names, cells, strict=False))
            row = {column: by_name.get(column, "").strip() for column in COLUMNS}
        yield start + 1, row
        start, after_fault = end, isinstance(row, InputError)


def _find_header(lines: Sequence[str]) -> _Header:
    for number, separator, cells in possible_headers(lines):
        names = [_column_name(cell) for cell in cells]
        if "title" in names and "text" in names:
            if twice := [column for column in COLUMNS if names.count(column) > 1]:
                raise InputError(f"two columns are called {twice[0]}; rename one")
            return _Header(number, separator, names)
    raise InputError("no header row names the columns title and text (url and date are optional)")


def _column_name(cell: str) -> str:
    name = normalise(cell).lower()
    return _SPELLINGS.get(name, name)


def _next_row(lines: Sequence[str], start: int, header: _Header) -> tuple[list[str] | None, int]:
    """The cells, and where the next row starts. Broken quotes give None, and hide that place."""
    rest = map(lines.__getitem__, range(start, len(lines)))
    reader = csv.reader(rest, delimiter=header.separator, skipinitialspace=True, strict=True)
    try:
        return next(reader), start + reader.line_num
    except csv.Error:
        later = range(start + 1, len(lines))
        return None, next((n for n in later if _surely_starts_a_row(lines[n], header)), len(lines))


def _broken_quotes(start: int, end: int) -> InputError:
    cause = 'a quotation mark is not closed, or one inside a cell is not written ""'
    if end > start + 1:
        cause += f"; lines {start + 1} to {end} were not read, so correct it and import again"
    return InputError(cause)


def _is_filler(cells: list[str], header: _Header) -> bool:
    """An empty row, or the header again where two files were joined."""
    if not any(cell.strip() for cell in cells):
        return True
    return [_column_name(cell[:40]) for cell in cells] == header.names


def _fits(cells: list[str], header: _Header) -> bool:
    needed = max(header.names.index("title"), header.names.index("text")) + 1
    return len(cells) >= needed and not any(cells[len(header.names) :])


def _surely_starts_a_row(line: str, header: _Header) -> bool:
    """It has an address or a date before the text. After the text, they end a story's last line."""
    before_text = header.names[: header.names.index("text")]
    row = dict(zip(before_text, next(csv.reader([line], delimiter=header.separator)), strict=False))
    url, day = row.get("url", ""), row.get("date", "")
    if full_address(url.strip()).lower().startswith(("http://", "https://")):
        return True
    # A date in a sentence has a space after its comma.
    return not day.startswith(" ") and bool(possible_dates(day))


def _is_prose(line: str, header: _Header, *, after_fault: bool) -> bool:
    """Tells a row from a line of an unquoted story that happens to hold enough commas."""
    cells = next(csv.reader([line], delimiter=header.separator))
    if not cells[0] or len(cells) < 2 or _surely_starts_a_row(line, header):
        return False
    if not after_fault:
        return bool(_SENTENCE_GOES_ON.match(cells[1]))
    splits_a_number = cells[0][-1].isdigit() and cells[1][:3].isdigit()
    return splits_a_number or cells[1].startswith(" ")
