"""The English files of the CWI 2018 shared task (Yimam et al.), and their rows as DLU records.

A row is one word or phrase. As in appendix I of the DLU paper, a sentence's rows make one record.
"""

import re
import reprlib
import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from predictors.corpora.dlu import IGNORED, Record
from predictors.corpora.tabs import find, tab_rows, unquoted
from predictors.errors import InputError
from predictors.text.tokeniser import token_spans

GENRES = ("News", "WikiNews", "Wikipedia")
SPLITS = ("train", "dev", "test")

_COLUMNS = 11
_NUMBERS = {2: "start", 3: "end", 7: "native marks", 8: "non-native marks", 9: "label"}
_REMEDY = "Use the shared task's labelled files as they were published."
# WikiNews sentences start with their article's number and their own, and the offsets count both.
_MARKER = re.compile(r"#\d+-\d+\s")


class Row(NamedTuple):
    """`sentence[start:end]` is the target, which is complex if `marks`, of twenty, is above 0.

    `hit` names the paragraph, as one group of annotators saw it.
    """

    genre: str
    hit: str
    sentence: str
    start: int
    end: int
    marks: int


def read_split(folder: Path, split: str) -> list[Row]:
    """Read one split's rows in all three genres."""
    return [row for genre in GENRES for row in read_rows(_find(folder, genre, split), genre)]


def read_rows(path: Path, genre: str) -> Iterator[Row]:
    """Read one file's rows. An InputError names the file, the line and what is wrong."""
    lines = tab_rows(path)
    if not lines:
        raise InputError(f"{path} is empty. {_REMEDY}")
    for number, cells in lines:
        try:
            yield _parse_either_way(cells, genre)
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error} {_REMEDY}") from None


def _find(folder: Path, genre: str, split: str) -> Path:
    name = f"{genre}_{split.title()}.tsv"
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name the folder that holds {name}.")
    if path := find(folder, name):
        return path
    raise InputError(f"{folder} has no {name}. Name a folder with all of CWI 2018's English files.")


def _parse_either_way(cells: list[str], genre: str) -> Row:
    """A spreadsheet quotes cells, and so do speakers. The offsets tell which it was."""
    try:
        return _parse(cells, genre)
    except InputError:
        return _parse([unquoted(cell) for cell in cells], genre)


def _parse(cells: list[str], genre: str) -> Row:
    if len(cells) != _COLUMNS:
        raise InputError(
            f"a row has {_COLUMNS} columns with tabs between them, and this has {len(cells)}."
        )
    start, end, native, non_native, label = (_number(cells, column) for column in _NUMBERS)
    if label != min(native + non_native, 1):
        raise InputError(f"the label is {label}, but {native + non_native} people marked it.")
    hit, sentence, target = cells[0].strip(), cells[1], cells[4]
    if not hit:
        raise InputError("the first column, which names the paragraph, is empty.")
    found = sentence[start:end]
    skipped = marker.end() if (marker := _MARKER.match(sentence)) else 0
    if start < skipped or not found.strip() or _spelling(found) != _spelling(target):
        raise InputError(
            f"characters {start} to {end} of the sentence are {reprlib.repr(found)}, not the "
            f"word or phrase {reprlib.repr(target)}."
        )
    start += len(found) - len(found.lstrip()) - skipped
    end = start + len(found.strip())
    return Row(genre, hit, sentence[skipped:], start, end, native + non_native)


def _number(cells: list[str], column: int) -> int:
    if not (digits := re.fullmatch(r"([0-9]{1,9})(\.0+)?", cells[column].strip())):
        raise InputError(
            f"column {column + 1} ({_NUMBERS[column]}) must be a whole number, not "
            f"{reprlib.repr(cells[column])}. The files have no header."
        )
    return int(digits[1])


def _spelling(text: str) -> str:
    # Eight published rows have a straight apostrophe where their sentence has a curly one.
    return " ".join(text.split()).replace("’", "'")


class Instance(NamedTuple):
    """A row, as the tokens from `start` up to `end` of the record numbered `record`."""

    record: int
    start: int
    end: int
    marks: int


class Corpus(NamedTuple):
    records: list[Record]
    instances: list[Instance]


def to_corpus(rows: Iterable[Row]) -> Corpus:
    sentences: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
    for row in rows:
        sentences[row.genre, row.hit, row.sentence].append(row)
    corpus = Corpus([], [])
    for (genre, hit, sentence), targets in sentences.items():
        starts, tokens = _tokenise(sentence, targets)
        instances = [
            Instance(
                len(corpus.records),
                bisect_left(starts, row.start),
                bisect_left(starts, row.end),
                row.marks,
            )
            for row in targets
        ]
        corpus.instances.extend(instances)
        corpus.records.append(_record(genre, hit, tokens, instances))
    return corpus


def _tokenise(sentence: str, targets: Sequence[Row]) -> tuple[list[int], tuple[str, ...]]:
    """The usual tokens, but "rebel-held" stays whole and "n't" stands alone if it is a target."""
    cuts = {edge for span in token_spans(sentence) for edge in span}
    for row in targets:
        if len(sentence[row.start : row.end].split()) == 1:
            cuts.difference_update(range(row.start + 1, row.end))
    cuts.update(edge for row in targets for edge in (row.start, row.end))
    spans = [(start, end) for start, end in pairwise(sorted(cuts)) if sentence[start:end].strip()]
    return [start for start, _ in spans], tuple(sentence[start:end] for start, end in spans)


def _record(genre: str, hit: str, tokens: tuple[str, ...], instances: Sequence[Instance]) -> Record:
    labels, phrases = [IGNORED] * len(tokens), []
    for _, start, end, marks in instances:
        if end - start == 1:
            labels[start] = max(labels[start], min(marks, 1))
        else:
            # A phrase's label is not its words': "islands" is easy in a hard "barren islands".
            phrases.append([start, end, min(marks, 1)])
    return Record(
        user_id=hit,
        doc_id=f"{zlib.crc32(' '.join(tokens).encode()):08x}",
        # No reading comes before another, so no label is ever history for a prediction.
        order=0,
        l1=None,
        cefr_self=None,
        cefr_estimated=None,
        tokens=tokens,
        labels=tuple(labels),
        extra={"genre": genre, "phrases": phrases},
    )
