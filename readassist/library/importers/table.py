"""A CSV file: one article a row, with the columns title and text, and perhaps others."""

import re
from collections.abc import Iterator, Sequence

from predictors.errors import InputError
from predictors.tables import MOST_COLUMNS, Fault, Record, Table, read_delimited
from predictors.text import normalise
from readassist.library.adding import Draft
from readassist.library.importers.drafts import (
    Found,
    credit,
    full_address,
    parse_date,
    split_date_line,
)

_COLUMNS = ("url", "date", "title", "text", "source", "licence")
_SPELLINGS = {"license": "licence", "link": "url"}
# After a line's first separator, these show that a sentence or a number such as 1,000 goes on.
_SURELY_PROSE = re.compile(r" [a-z]+(?:[ ,]|\.?$)")
_PERHAPS_PROSE = re.compile(r" |(?<=\d.)\d{3}")


def read_table(text: str, name: str) -> Iterator[Found]:
    """Read an article from each row, or say what is wrong with the row."""
    table = read_delimited(text, _is_header)
    if not (header := table.header(_is_header)):
        raise InputError("no header row names the columns title and text (others are optional)")
    names = _names(header.cells)
    if twice := [column for column in _COLUMNS if names.count(column) > 1]:
        raise InputError(f"two columns are called {twice[0]}; rename one")
    is_empty, problem = True, ""
    for record in table.under(header):
        place, is_empty = f"{name}, line {record.line}", False
        problem = _problem(record, table, names, after_fault=bool(problem))
        row = dict.fromkeys(_COLUMNS, "") | dict(zip(names, record.cells, strict=False))
        try:
            yield Found(place, InputError(problem) if problem else _draft(row))
        except InputError as error:
            yield Found(place, error)
    if is_empty:
        yield Found(name, InputError("the file has a header but no articles; add a row for each"))


def _names(cells: Sequence[str]) -> list[str]:
    names = (normalise(cell[:40]).lower() for cell in cells)
    return [_SPELLINGS.get(name, name) for name in names]


def _is_header(cells: Sequence[str]) -> bool:
    return {"title", "text"} <= set(_names(cells[:MOST_COLUMNS]))


def _problem(record: Record, table: Table, names: list[str], *, after_fault: bool) -> str:
    if record.fault is Fault.QUOTES:
        last = len(table.lines)
        unread = f"; lines {record.line} to {last} were not read, so correct it and import again"
        return f"the row {record.fault.value}{unread if last > record.line else ''}"
    remedy = f"a cell that holds {table.separator!r} or a line break needs quotation marks"
    size = len(record.cells)
    if record.fault or size <= max(names.index("title"), names.index("text")):
        return f"the row has {size} cell{'s' * (size > 1)} and the header {len(names)}; {remedy}"
    # A line of an unquoted story may happen to hold enough commas. It is no address or date.
    line, prose = table.lines[record.line - 1], _PERHAPS_PROSE if after_fault else _SURELY_PROSE
    could_be_prose = names[0] not in ("url", "date") and record.cells[0] and line[0] != '"'
    if could_be_prose and prose.match(line, line.find(table.separator) + 1):
        return f"this looks like more of the text above; {remedy}"
    return ""


def _draft(row: dict[str, str]) -> Draft:
    first, _, rest = row["text"].partition("\n")
    date_line, body = split_date_line(rest if first.strip() == row["title"] else row["text"])
    published = parse_date(row["date"], date_line)
    url = full_address(row["url"])
    source, licence = credit(url, published)
    return Draft(
        row["title"],
        body,
        url=url,
        source=normalise(row["source"]) or source,
        licence=normalise(row["licence"]) or licence,
        published=published,
    )
