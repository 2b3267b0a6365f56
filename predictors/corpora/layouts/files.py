"""Read JSON Lines, Parquet or the two-line form, told apart by how the file starts.

The two-line form is that of the DLU paper's appendix D.1: a line of tokens, then their labels.
"""

import json
import re
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from io import BufferedReader
from itertools import chain, islice
from pathlib import Path
from typing import IO

from predictors.corpora.layouts.bundles import is_bundle, split_files
from predictors.corpora.layouts.rows import Row, listing, problem, with_made_up_ids
from predictors.errors import InputError

_NOT_UTF8 = "not UTF-8 text. Save the file as UTF-8."
_JSON_ADVICE = "A DLU file has one whole JSON object a line."
_BATCH = 64
_SPACE = re.compile(r"\s")
_KEYWORD = re.compile(r"\s*(text|labels):?(?:\s+|$)", re.IGNORECASE)
# Another tokeniser may keep a no-break space inside a token.
_TOKEN = re.compile(r"[^ \t]+")
_LABELS = {"0": 0, "1": 1, "-100": -100, "−100": -100}
_ELLIPSES = ("...", "…")
_TWO_LINE_ADVICE = "Each reading is a line that starts with Text, then one that starts with Labels."


def read_rows(path: Path, splits: Sequence[str]) -> Iterator[Row]:
    """Read unchecked readings in any layout. `splits` says what to take from a bundle."""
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


def json_rows(lines: Iterable[tuple[str, str]]) -> Iterator[Row]:
    """Parse JSON Lines, given the place and the text of each line that is not blank."""
    return (_json_row(place, line) for place, line in lines)


def _json_row(place: str, line: str) -> Row:
    if line.lstrip().startswith("["):
        remedy = "Convert an array of readings with: jq -c '.[]' FILE > NEW_FILE"
        raise problem(place, f"this starts a JSON array. {_JSON_ADVICE} {remedy}")
    try:
        fields = json.loads(line)
    except json.JSONDecodeError as error:
        cause = f"bad JSON ({error.msg}, column {error.pos + 1}). {_JSON_ADVICE}"
        raise problem(place, cause) from None
    except ValueError:
        raise problem(place, "bad JSON (a number has too many digits).") from None
    except RecursionError:
        raise problem(place, "the JSON is nested too deeply.") from None
    if not isinstance(fields, dict):
        raise problem(place, f"not a JSON object. {_JSON_ADVICE}")
    return Row(place, fields)


def parquet_rows(file: IO[bytes], name: str) -> Iterator[Row]:
    # Here, since web processes import the DLU format and should not load pyarrow.
    import pyarrow.parquet

    try:
        batches = pyarrow.parquet.ParquetFile(file).iter_batches(_BATCH, use_threads=False)
        rows = (fields for batch in batches for fields in batch.to_pylist())
        for number, fields in enumerate(rows, start=1):
            yield Row(f"{name}, row {number}", json.loads(json.dumps(fields, default=_as_text)))
    except (pyarrow.ArrowException, OSError, UnicodeDecodeError) as error:
        raise problem(name, f"not a readable Parquet file ({error}). Copy it again.") from None


def _as_text(value: object) -> str:
    """Records are stored as JSON, which has no dates, decimals or bytes."""
    return value.decode() if isinstance(value, bytes) else str(value)


def format_reading(tokens: Sequence[str], labels: Sequence[int]) -> str:
    text = " ".join(tokens)
    if text.split() != list(tokens):  # or the labels would no longer line up
        text = " ".join(_SPACE.sub("_", token) or "_" for token in tokens)
    return f"Text {text}\nLabels {' '.join(map(str, labels))}\n"


def has_keyword(line: str) -> bool:
    return bool(_KEYWORD.match(line))


def two_line_rows(lines: Iterable[tuple[str, str]]) -> Iterator[Row]:
    """Parse the two-line form, given the place and the text of each line that is not blank."""
    remaining = iter(lines)
    for place, line in remaining:
        text = _after("Text", place, line)
        if (second := next(remaining, None)) is None:
            raise problem(place, f"the file ends before this text's labels. {_TWO_LINE_ADVICE}")
        labels = _after("Labels", *second).split()
        tokens = text.split() if len(text.split()) == len(labels) else _TOKEN.findall(text)
        if tokens and labels and tokens[-1] in _ELLIPSES and labels[-1] in _ELLIPSES:
            tokens, labels = tokens[:-1], labels[:-1]  # an excerpt, as the paper prints one
        yield Row(second[0], {"tokens": tokens, "labels": [_LABELS.get(x, x) for x in labels]})


def _after(keyword: str, place: str, line: str) -> str:
    found = _KEYWORD.match(line)
    if not found or found[1].lower() != keyword.lower():
        raise problem(
            place, f"expected {keyword}, but found {reprlib.repr(line)}. {_TWO_LINE_ADVICE}"
        )
    return line[found.end() :]
