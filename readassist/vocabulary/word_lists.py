"""Word lists as files: the CSV that the site writes, other tables, and plain lists."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from predictors.errors import InputError
from predictors.tables import MOST_COLUMNS, SEPARATORS, Fault, Record, Table, read_tables
from predictors.text import clean_characters, looks_garbled
from readassist import downloads
from readassist.accounts.languages import language_choices
from readassist.dictionary.entries import tag_named

MOST_BYTES, MOST_ROWS = 5 * 2**20, 10_000
LONGEST_WORD, LONGEST_CELL = 100, 2000

# Titles and repeated headers are rows too.
_MOST_RECORDS, _MOST_UNPACKED_MEGABYTES = 2 * MOST_ROWS, 10
_OTHER_NAMES = {
    "headword": "word",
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
    """Write the file that `read_list` reads back unchanged."""
    return downloads.write_csv([name.replace("_", " ") for name in Row._fields], rows)


def read_list(data: bytes) -> WordList:
    """Read every word of a text file or a workbook, or raise an `InputError` that says why not."""
    table = _only_table(data)
    header = _header(table)
    may_be_garbled = table.is_windows_1252 and not data.isascii()
    rows = []
    for line, row in _columns(table, header) if header else _plain(table):
        if len(row.word) > LONGEST_WORD or max(map(len, row)) > LONGEST_CELL:
            raise InputError(_("Line %d is too long. Is this a list of words?") % line)
        if not row.word:
            raise InputError(_("Line %d has no word in the “word” column.") % line)
        if may_be_garbled and any(map(looks_garbled, (row.translation, row.meaning, row.note))):
            message = _("Line %d may have lost letters. Save the list as .xlsx or “CSV UTF-8”.")
            raise InputError(message % line)
        rows.append(row._replace(word=" ".join(clean_characters(row.word).split())))
        if len(rows) > MOST_ROWS or len(table.records) > _MOST_RECORDS:
            raise InputError(_("The list has over %d words. Please split it.") % MOST_ROWS)
    if not rows:
        raise InputError(_("There are no words in this file."))
    unused = [name for name in _names(header.cells if header else []) if name not in Row._fields]
    return WordList(rows, [name.replace("_", " ") for name in unused if name])


def _only_table(data: bytes) -> Table:
    try:
        tables = read_tables(
            data, _likeness, most_megabytes=_MOST_UNPACKED_MEGABYTES, most_rows=_MOST_RECORDS
        )
    except InputError as error:
        raise InputError(_("This file cannot be read: %s.") % error) from error
    filled = [table for table in tables if table.records]
    if len(filled) > 1:
        raise InputError(_("The file has several sheets. Hide or delete all but one."))
    return filled[0] if filled else Table([])


def _names(cells: Sequence[str]) -> list[str]:
    names = ("_".join(clean_characters(cell[:40]).lower().split()) for cell in cells)
    found: list[str] = []
    for name in names:
        known = _OTHER_NAMES.get(name, "translation" if name in _LANGUAGES else name)
        found.append(f"second_{name}" if known and known in found else known)
    return found


def _is_header(cells: Sequence[str]) -> bool:
    names = _names(cells[:MOST_COLUMNS])
    return "word" in names and sum(map(bool, names)) > 1


def _likeness(cells: Sequence[str]) -> int:
    """Never zero, since any row may start a plain list."""
    return 1 + _is_header(cells)


def _header(table: Table) -> Record | None:
    if not (header := table.header(_is_header)):
        return None
    # Under other pairs of words, `term,plazo` is one more pair.
    above = table.records[: table.records.index(header)]
    is_sure = sum(name in Row._fields for name in _names(header.cells)) > 1
    return header if is_sure or not any(all(map(each.cell, (0, 1))) for each in above) else None


def _columns(table: Table, header: Record) -> Iterator[tuple[int, Row]]:
    names = _names(header.cells)
    for record in table.under(header):
        if record.fault is Fault.QUOTES:
            raise InputError(_('Line %d has a quotation mark (") with no end.') % record.line)
        if record.fault is Fault.EXTRA_CELLS:
            raise InputError(_("Line %d has more columns than the first row.") % record.line)
        if any(names[index] in Row._fields for index in record.unworked):
            raise InputError(_("Line %d has a formula with no result.") % record.line)
        named = dict(zip(names, map(downloads.unguarded, record.cells), strict=False))
        yield record.line, Row(*(named.get(field, "") for field in Row._fields))


def _plain(table: Table) -> Iterator[tuple[int, Row]]:
    """One word a line, or one line of words."""
    in_sheet = ((record.line, "\t".join(record.cells)) for record in table.records)
    lines = enumerate(table.lines, start=1) if table.separator else in_sheet
    stripped = ((number, line.strip().strip(SEPARATORS + '" ')) for number, line in lines)
    filled = [(number, text) for number, text in stripped if text]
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
