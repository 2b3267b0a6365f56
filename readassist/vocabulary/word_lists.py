"""Word lists as files: the CSV that the site writes, others like it, and plain lists."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from predictors.errors import InputError
from predictors.text.cleaning import clean_characters
from readassist import spreadsheets
from readassist.accounts.languages import language_choices
from readassist.dictionary.entries import tag_named
from readassist.library.importers.headers import SEPARATORS, possible_headers

MOST_BYTES, MOST_ROWS = 5 * 2**20, 10_000
LONGEST_WORD, LONGEST_CELL = 100, 2000

_OTHER_NAMES = {
    "term": "word",
    "english": "word",
    "pos": "part_of_speech",
    "definition": "meaning",
    "gloss": "translation",
    "notes": "note",
    "example": "sentence",
}
_LANGUAGES = {name.lower() for code, label in language_choices() for name in label.split(" – ")}
_BULLET = re.compile(r"^(\d+[.)]\s*|[-*•]\s+)")
# `wheat - trigo`, `wheat: trigo`, `wheat = trigo`, `wheat (trigo)` and `run (v)`.
_EXPLAINED = re.compile(r"(.+?)(?:\s+[-–—]\s+|\s*[:=]\s*)(.*)|(.+?)\s*\((.*)\)")
_TITLES = frozenset({"word", "words", "my words", "word list", "vocabulary", "english"})
_FEWEST_ON_ONE_LINE = 3


class Row(NamedTuple):
    """`form` is the word as the sentence has it."""

    word: str
    part_of_speech: str = ""
    meaning: str = ""
    translation: str = ""
    note: str = ""
    sentence: str = ""
    form: str = ""
    known: str = ""
    pronunciation: str = ""
    credit: str = ""


class WordList(NamedTuple):
    rows: list[Row]
    unused_columns: list[str]


def write_csv(rows: Iterable[Row]) -> bytes:
    return spreadsheets.write_csv([name.replace("_", " ") for name in Row._fields], rows)


def read_list(data: bytes) -> WordList:
    """Every row, or an `InputError` that says what to mend."""
    lines = io.StringIO(_decoded(data), newline=None).readlines()
    header = _find_header(lines)
    rows = []
    for line, row in _table(lines, *header) if header else _plain(lines):
        if len(row.word) > LONGEST_WORD or max(map(len, row)) > LONGEST_CELL:
            raise InputError(_("Line %d is too long. Is this a list of words?") % line)
        if not row.word:
            raise InputError(_("Line %d has no word in the “word” column.") % line)
        rows.append(row._replace(word=" ".join(clean_characters(row.word).split())))
        if len(rows) > MOST_ROWS:
            raise InputError(_("The list has over %d words. Please split it.") % MOST_ROWS)
    if not rows:
        raise InputError(_("There are no words in this file."))
    unused = [name for name in header[2] if name and name not in Row._fields] if header else []
    return WordList(rows, [name.replace("_", " ") for name in unused])


def _decoded(data: bytes) -> str:
    not_text = _("This file is not UTF-8 text. Please save it as “CSV UTF-8” and try again.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(not_text) from None
    if "\0" in text:
        raise InputError(not_text)
    return text


def _names(cells: Sequence[str]) -> list[str]:
    names = ("_".join(clean_characters(cell[:40]).lower().split()) for cell in cells)
    found: list[str] = []
    for name in names:
        known = _OTHER_NAMES.get(name, "translation" if name in _LANGUAGES else name)
        found.append(f"second_{name}" if known and known in found else known)
    return found


def _find_header(lines: Sequence[str]) -> tuple[int, str, list[str]] | None:
    for number, separator, cells in possible_headers(line[:LONGEST_CELL] for line in lines):
        names = _names(cells)
        if "word" in names and sum(map(bool, names)) > 1:
            return number, separator, names
    return None


def _table(
    lines: Sequence[str], header: int, separator: str, names: list[str]
) -> Iterator[tuple[int, Row]]:
    reader = csv.reader(
        lines[header + 1 :], delimiter=separator, skipinitialspace=True, strict=True
    )
    line = header + 2
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(names) :]):
                raise InputError(_("Line %d has more columns than the first row.") % line)
            if any(cell.strip() for cell in cells) and _names(cells) != names:
                named = dict(zip(names, map(_as_written, cells), strict=False))
                yield line, Row(*(named.get(field, "") for field in Row._fields))
            line = header + 2 + reader.line_num
    except csv.Error:
        raise InputError(_('Line %d has a quotation mark (") with no end.') % line) from None


def _as_written(cell: str) -> str:
    return spreadsheets.unguarded(cell.strip())


def _plain(lines: Sequence[str]) -> Iterator[tuple[int, Row]]:
    """One word a line, or one line of words."""
    stripped = (line.strip().strip(SEPARATORS + '" ') for line in lines)
    filled = [(number, text) for number, text in enumerate(stripped, start=1) if text]
    for place, (number, text) in enumerate(filled):
        words = re.split(f"[{SEPARATORS}]", text)
        is_explained = _EXPLAINED.fullmatch(words[0][:LONGEST_WORD]) or "(" in words[0]
        if is_explained or len(words) == 1:
            words = [text]
        elif len(filled) > 1 or len(words) < _FEWEST_ON_ONE_LINE:
            message = _(
                "Line %d has more than one column. The first row must name the columns in "
                "English, for example: word, translation, note."
            )
            raise InputError(message % number)
        if place or len(filled) == 1 or text.lower().rstrip(":") not in _TITLES:
            yield from ((number, _listed(word)) for word in words if word.strip(' "'))


def _listed(text: str) -> Row:
    text = _BULLET.sub("", text.strip(' "'))
    if len(text) > LONGEST_CELL or not (match := _EXPLAINED.fullmatch(text)):
        return Row(text.rstrip(".!?") or text)
    word, rest = match[1] or match[3], match[2] or match[4] or ""
    return Row(word, part_of_speech=rest) if tag_named(rest) else Row(word, translation=rest)
