"""A CSV file: one article a row, with the columns title and text, and perhaps others."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from predictors.errors import InputError
from predictors.text import normalise
from readassist.library.adding import Draft
from readassist.library.importers.dates import parse_date, possible_dates, split_date_line
from readassist.library.importers.found import Found
from readassist.library.importers.sources import credit

_SEPARATORS = ",;\t|"
_LINES_BEFORE_HEADER = 20
_COLUMNS = ("url", "date", "title", "text", "source", "licence")
_SPELLINGS = {"license": "licence", "link": "url"}


class _Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def read_table(text: str, name: str) -> Iterator[Found]:
    # The article limit gives a clearer refusal than the module's own.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = io.StringIO(text, newline=None).readlines()
    header = _find_header(lines)
    for line, cells in _rows(lines, header):
        place = f"{name}, line {line + 1}"
        try:
            yield Found(place, _draft(_by_column(cells, header)))
        except InputError as error:
            yield Found(place, error)


def _find_header(lines: Sequence[str]) -> _Header:
    for number, line in enumerate(lines[:_LINES_BEFORE_HEADER]):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            names = [_column_name(cell) for cell in cells]
            if "title" in names and "text" in names:
                if twice := [column for column in _COLUMNS if names.count(column) > 1]:
                    raise InputError(f"two columns are called {twice[0]}; rename one")
                return _Header(number, separator, names)
    raise InputError("no header row names the columns title and text (url and date are optional)")


def _column_name(cell: str) -> str:
    name = normalise(cell).lower()
    return _SPELLINGS.get(name, name)


def _rows(lines: Sequence[str], header: _Header) -> Iterator[tuple[int, list[str] | None]]:
    """Each row with its first line. A row with broken quotes is None, and spares the next ones."""
    line = header.line + 1
    inside_broken_row = False
    while line < len(lines):
        rest = map(lines.__getitem__, range(line, len(lines)))
        reader = csv.reader(rest, delimiter=header.separator, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            cells = None
        if inside_broken_row and not (cells and _starts_an_article(cells, header)):
            line += 1
            continue
        if cells is None or not _is_filler(cells, header):
            yield line, cells
            inside_broken_row = cells is None or not _fits(cells, header)
        line += 1 if inside_broken_row else reader.line_num


def _is_filler(cells: list[str], header: _Header) -> bool:
    """An empty row, or the header again where two files were joined."""
    if not any(cell.strip() for cell in cells):
        return True
    return [_column_name(cell[:40]) for cell in cells] == header.names


def _fits(cells: list[str], header: _Header) -> bool:
    needed = max(header.names.index("title"), header.names.index("text")) + 1
    return len(cells) >= needed and not any(islice(cells, len(header.names), None))


def _starts_an_article(cells: list[str], header: _Header) -> bool:
    """Tells a row from a line of prose that happens to hold enough commas."""
    row = dict(zip(header.names, cells, strict=False))
    url, day = row.get("url", "").strip(), row.get("date", "").strip()
    return (
        _fits(cells, header)
        and (not url or url.startswith("http"))
        and (not day or bool(possible_dates(day)))
    )


def _by_column(cells: list[str] | None, header: _Header) -> dict[str, str]:
    if cells is None:
        raise InputError('a quotation mark is not closed, or one inside a cell is not written ""')
    if not _fits(cells, header):
        raise InputError(
            f"the row has {len(cells)} cells and the header has {len(header.names)}; "
            f"a cell that holds {header.separator!r} or a line break needs quotation marks"
        )
    row = dict(zip(header.names, cells, strict=False))
    return {column: row.get(column, "").strip() for column in _COLUMNS}


def _draft(row: dict[str, str]) -> Draft:
    first, _, rest = row["text"].partition("\n")
    date_line, body = split_date_line(rest if first.strip() == row["title"] else row["text"])
    published = parse_date(row["date"], date_line)
    url = row["url"].replace(" ", "%20")
    source, licence = credit(url, published)
    return Draft(
        row["title"],
        body,
        url=url,
        source=normalise(row["source"]) or source,
        licence=normalise(row["licence"]) or licence,
        published=published,
    )
