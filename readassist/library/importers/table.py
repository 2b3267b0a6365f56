"""A CSV file: one article a row, with the columns title and text, and perhaps others."""

import csv
import io
from collections.abc import Iterator

from predictors.errors import InputError
from predictors.text import normalise
from readassist.library.adding import Draft
from readassist.library.importers.dates import parse_date, split_date_line
from readassist.library.importers.found import Found
from readassist.library.importers.rows import read_rows
from readassist.library.importers.sources import credit, full_address


def read_table(text: str, name: str) -> Iterator[Found]:
    # The article limit gives a clearer refusal than the module's own.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    is_empty = True
    for line, row in read_rows(io.StringIO(text, newline=None).readlines()):
        place, is_empty = f"{name}, line {line}", False
        try:
            yield Found(place, row if isinstance(row, InputError) else _draft(row))
        except InputError as error:
            yield Found(place, error)
    if is_empty:
        yield Found(name, InputError("the file has a header but no articles; add a row for each"))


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
