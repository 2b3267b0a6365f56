"""Tell a file's layout from how it starts, whatever its name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from io import BufferedReader
from itertools import chain, islice
from pathlib import Path

from predictors.corpora.layouts.bundles import is_bundle, split_files
from predictors.corpora.layouts.json_lines import json_rows
from predictors.corpora.layouts.naming import with_made_up_ids
from predictors.corpora.layouts.parquet import parquet_rows
from predictors.corpora.layouts.rows import Row, listing, problem
from predictors.corpora.layouts.two_line import has_keyword, two_line_rows
from predictors.errors import InputError

_NOT_UTF8 = "not UTF-8 text. Save the file as UTF-8."


def read_rows(path: Path, splits: Sequence[str]) -> Iterator[Row]:
    """`splits` says what to take if the path is a bundle."""
    try:
        if is_bundle(path):
            named = " or ".join(splits)
            rows, if_none = _bundle_rows(path, splits), f"{path} has no readings in {named}."
        else:
            rows = _file_rows(path)
            if_none = f"{path} is empty. A DLU file has one JSON object a line."
        if (first := next(rows, None)) is None:
            raise InputError(if_none)
        yield first
        yield from rows
    except OSError as error:
        raise InputError(f"Cannot read {error.filename or path}: {error.strerror}.") from None


def _bundle_rows(path: Path, splits: Sequence[str]) -> Iterator[Row]:
    with split_files(path, splits) as files:
        for file in files:
            with file.open("rb") as stream:
                yield from json_rows(_lines(stream, str(file)))


def _file_rows(path: Path) -> Iterator[Row]:
    with BufferedReader(path.open("rb", buffering=0)) as file:
        if file.peek(4).startswith(b"PAR1"):
            yield from parquet_rows(file, str(path))
        else:
            yield from _text_rows(_lines(file, str(path)))


def _text_rows(lines: Iterator[tuple[str, str]]) -> Iterator[Row]:
    start = list(islice(lines, 1))
    if not start or start[0][1].lstrip().startswith(("{", "[")):
        return json_rows(chain(start, lines))
    # The second line decides, since a table's header can start with "text" too.
    start += islice(lines, 1)
    if has_keyword(start[-1][1]):
        return with_made_up_ids(two_line_rows(chain(start, lines)))
    place, header = start[0]
    found = [cell.strip(' "') for cell in re.split(r"[,;\t]", header)]
    raise problem(
        place,
        f"unknown layout. Fields found on this line: {listing(found)}. Give JSON Lines, Parquet, "
        "pairs of Text and Labels lines with nothing above them, or a bundle.",
    )


def _lines(file: Iterable[bytes], name: str) -> Iterator[tuple[str, str]]:
    """The place and the text of each line that is not blank."""
    # A lone carriage return ends a line too.
    for number, line in enumerate((line for part in file for line in part.splitlines()), start=1):
        place = f"{name}, line {number}"
        if b"\0" in line:  # UTF-16 can otherwise pass for UTF-8.
            raise problem(place, _NOT_UTF8)
        try:
            text = line.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise problem(place, _NOT_UTF8) from None
        if text.strip("\ufeff \t"):
            yield place, text
