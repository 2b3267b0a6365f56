"""Passages rated for how much they tell about a word, from a table or from JSON Lines."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from predictors.errors import InputError
from predictors.lexicon.inflection import base_forms
from predictors.lexicon.wordnet import FILE_SUFFIXES
from predictors.tables import Row, heading, number_in, read_columns, tables_in
from predictors.text import normalise, read_text

LONGEST_PASSAGE = 5000

# Our names, and those of Nam et al.
_LAYOUTS = (("word", "passage", "rating"), ("targ", "sentence", "scores_avg"))
_BLANK = re.compile("_{3,}")
_SPACE_BEFORE_MARK = re.compile(r" (?=[.,;:!?](?: |$))")
_WORD = re.compile(r"[^\W\d_]+")


class Passage(NamedTuple):
    """`text[start:end]` is the first use of the word."""

    word: str
    text: str
    start: int
    end: int
    rating: float


def read_passages(place: Path) -> list[Passage]:
    """From a file, or from the one file of passages in a folder."""
    path = _only_file(place) if place.is_dir() else place
    passages = []
    for number, cells in _rows(path):
        try:
            passages.append(_passage(*cells))
        except InputError as error:
            raise InputError(f"{path}, row {number}: {error}") from None
    if len({passage.rating for passage in passages}) < 2:
        raise InputError(f"{path} has {len(passages)} passages, and no two ratings differ.")
    return passages


def _only_file(folder: Path) -> Path:
    found = [*sorted(folder.glob("[!.]*.jsonl")), *(p for p in tables_in(folder) if p.is_file())]
    if len(found) != 1:
        names = ", ".join(path.name for path in found[:5]) or "no table"
        raise InputError(f"{folder} holds {names}. Name one file of rated passages.")
    return found[0]


def _rows(path: Path) -> list[Row]:
    if not path.is_file():
        raise InputError(f"There is no file {path}. Name a table of word, passage and rating.")
    if path.suffix.lower() == ".jsonl":
        return list(_json_rows(path))
    for layout in _LAYOUTS:
        if (rows := read_columns(path, layout)) is not None:
            return rows
    raise InputError(f"{path} has no header with the columns word, passage and rating. Add one.")


def _json_rows(path: Path) -> Iterator[Row]:
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if not line.strip():
            continue
        try:
            fields = {heading(name): value for name, value in json.loads(line).items()}
        except (ValueError, AttributeError, RecursionError):
            raise InputError(
                f"{path}, row {number} is not a JSON object. Put one on each line."
            ) from None
        ours = next((each for each in _LAYOUTS if heading(each[0]) in fields), _LAYOUTS[0])
        values = (fields.get(heading(name)) for name in ours)
        yield Row(number, ["" if value is None else str(value) for value in values])


def _passage(word: str, text: str, rating: str) -> Passage:
    if len(text) > LONGEST_PASSAGE:
        raise InputError(f"the passage has over {LONGEST_PASSAGE:,} characters. Shorten it.")
    word, text = (" ".join(normalise(each).split()) for each in (word.lower(), text))
    if not _WORD.search(word) or not text:
        raise InputError("a row needs a word, a passage and a rating.")
    if (value := number_in(rating)) is None:
        raise InputError(f"the rating must be a number, not {rating[:40]!r}.")
    text = _SPACE_BEFORE_MARK.sub("", text)
    if blank := _BLANK.search(text):
        filled = word.join(_BLANK.split(text))
        return Passage(word, filled, blank.start(), blank.start() + len(word), value)
    return Passage(word, text, *_place(word, text), value)


def _place(word: str, text: str) -> tuple[int, int]:
    if exact := re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.IGNORECASE):
        return exact.span()
    words, parts = list(_WORD.finditer(text)), _WORD.findall(word)
    for start in range(len(words) - len(parts) + 1):
        run = words[start : start + len(parts)]
        if all(part in _lemmas(found[0].lower()) for part, found in zip(parts, run, strict=True)):
            return run[0].start(), run[-1].end()
    raise InputError(f"the passage has neither {word[:40]!r} nor a blank such as ___.")


def _lemmas(form: str) -> set[str]:
    return {form, *(base for pos in FILE_SUFFIXES for base in base_forms(form, pos))}
