"""A class list as a teacher keeps it: every pupil, or every reason why not."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from django.utils.translation import gettext as _

from predictors.errors import InputError
from predictors.tables import MOST_COLUMNS, Fault, Record, Table, read_tables
from predictors.text import clean_characters, looks_garbled
from readassist.classrooms.formats.columns import (
    Columns,
    folded,
    headed_by,
    is_label,
    language_named,
    level_named,
    nearest_language,
    shown_by,
)
from readassist.library.importers.limits import megabytes

MOST_PUPILS, MOST_BYTES = 200, 2 * 2**20
LONGEST_NAME, MOST_PROBLEMS = 80, 50

_MOST_ROWS, _MOST_UNPACKED_MEGABYTES = 1000, 10
_LONGEST_CELL, _LONGEST_QUOTE = 1000, 40
_OTHER_KINDS = frozenset({".xls", ".xlsb", ".ods", ".numbers", ".doc", ".docx", ".odt", ".pdf"})
_NUMBERING = re.compile(r"^\d{1,3}[.)] (?=\S)")
_PUPILS = r"(?:pupils?|students?|learners?|children)"
_FOOTER = re.compile(
    rf"(?:grand |class |sub ?)?(?:totals?|count|average)(?: number)?(?: of)?(?: {_PUPILS})?"
    rf"(?: \d+(?: {_PUPILS})?)?|(?:number|no) of {_PUPILS}(?: \d+)?"
    rf"|\d+ {_PUPILS}(?:(?: in)? total)?"
)


class Pupil(NamedTuple):
    name: str
    l1: str
    level: str


class Roster(NamedTuple):
    pupils: list[Pupil]
    notes: list[str]


class RosterError(InputError):
    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = list(problems)


class _Layout(NamedTuple):
    table: Table
    columns: Columns
    header: Record | None

    @property
    def start(self) -> int:
        return self.header.number if self.header else 0


def read_roster(file_name: str, content: bytes) -> Roster:
    """Read every pupil, or raise a `RosterError` that says what to mend."""
    tables = _tables(file_name, content)
    layout = _only_list(tables)
    roster = _read(layout)
    if sum(bool(table.records) for table in tables) > 1:
        roster.notes.append(_("Only the sheet “%s” was used.") % layout.table.title)
    return roster


def _tables(file_name: str, content: bytes) -> list[Table]:
    if len(content) > MOST_BYTES:
        message = _("The file is over %s. Copy the class list to a new file.")
        raise RosterError(message % megabytes(MOST_BYTES))
    if (kind := PurePath(file_name).suffix.lower()) in _OTHER_KINDS:
        message = _("%s files cannot be read. Save the list as .xlsx or “CSV UTF-8”.")
        raise RosterError(message % kind)
    try:
        tables = read_tables(
            content,
            _likeness,
            most_megabytes=_MOST_UNPACKED_MEGABYTES,
            most_rows=_MOST_ROWS,
            name=file_name,
        )
    except InputError as error:
        raise RosterError(_("This file cannot be read: %s.") % error) from error
    return [
        table._replace(records=[row._replace(cells=_clean(row.cells)) for row in table.records])
        for table in tables
    ]


def _clean(cells: Sequence[str]) -> list[str]:
    # Spaces first, since cleaning would join the words on either side of some line breaks.
    spaced = (" ".join(cell.split())[:_LONGEST_CELL] for cell in cells[:MOST_COLUMNS])
    return [cell and " ".join(clean_characters(cell).split()) for cell in spaced]


def _likeness(cells: Sequence[str]) -> int:
    """A whole header is a better sign than a pupil's row, which is better than a few headings."""
    cells = _clean(cells)
    columns = headed_by(cells)
    return 20 if columns.are_enough else 10 if shown_by(cells) else len(columns.used)


def _only_list(tables: Sequence[Table]) -> _Layout:
    headed = [layout for layout in map(_with_header, tables) if layout]
    layouts = headed or [layout for layout in map(_without_header, tables) if layout]
    if not layouts:
        raise RosterError(_why_no_list(tables))
    filled = [layout for layout in layouts if layout.table.records[-1].number > layout.start]
    if len(filled) > 1:
        message = _("Several sheets hold a class list: %s. Hide or delete all but one.")
        raise RosterError(message % ", ".join(f"“{layout.table.title}”" for layout in filled))
    return (filled or layouts)[0]


def _with_header(table: Table) -> _Layout | None:
    layouts = (_Layout(table, headed_by(row.cells), row) for row in table.top)
    return next((layout for layout in layouts if layout.columns.are_enough), None)


def _without_header(table: Table) -> _Layout | None:
    for row in table.top:
        if columns := shown_by(row.cells):
            return _Layout(table, columns, None)
        if sum(map(bool, row.cells)) > 1 and headed_by(row.cells).used:
            break  # A header that lacks a heading is a fault to name, not one to guess around.
    return None


def _why_no_list(tables: Sequence[Table]) -> str:
    rows = [row for table in tables for row in table.top]
    if not rows:
        return _no_pupils()
    row = max(rows, key=lambda row: len(headed_by(row.cells).used))
    columns = headed_by(row.cells)
    if columns.names:
        return (
            _("Row %d has no heading for the level. Add a column “Level”, with A1 to C2.")
            % row.number
        )
    if columns.level is not None:
        return _("Row %d has no heading for the names. Call their column “Name”.") % row.number
    return _("Each pupil needs a name and a level. Add a first row: Name, First language, Level.")


def _no_pupils() -> str:
    return _("There are no pupils in this list. Add a row for each, with a name and a level.")


def _read(layout: _Layout) -> Roster:
    pupils, problems = [], []
    notes: list[str] = []
    first_rows: dict[str, int] = {}
    rows = 0
    for row in layout.table.records:
        if row.number < layout.start:
            faults = list(_faults_above_header(row, layout.columns))
        elif (columns := headed_by(row.cells)).are_enough:
            # Lists that were joined repeat the header, perhaps in another order.
            layout = _Layout(layout.table, columns, row)
            faults = list(_header_faults(row, columns))
            notes += _unused_columns(layout)
        elif _is_footer(row, layout.columns):
            notes.append(_("Row %d looks like a total, and was left out.") % row.number)
            continue
        elif _is_only_numbered(row, layout.columns):
            continue
        else:
            rows += 1
            pupil = _pupil(row, layout.columns)
            first = first_rows.setdefault(pupil.name.casefold(), row.number)
            faults = list(_row_faults(row, layout)) or [
                *_name_faults(row, layout, first),
                *_language_faults(row, layout.columns),
                *_level_faults(row, layout.columns),
            ]
            pupils.append(pupil)
        if rows > MOST_PUPILS or len(layout.table.records) > _MOST_ROWS:
            raise RosterError(
                _("The list has over %d pupils. Split it into classes.") % MOST_PUPILS
            )
        if faults:
            place = {"row": row.number, "faults": " ".join(faults)}
            problems.append(_("Row %(row)d: %(faults)s") % place)
    if len(problems) > MOST_PROBLEMS:
        more = _("More rows with problems: %d.") % (len(problems) - MOST_PROBLEMS)
        raise RosterError(*problems[:MOST_PROBLEMS], more)
    if problems or not pupils:
        raise RosterError(*problems or [_no_pupils()])
    return Roster(pupils, list(dict.fromkeys(notes)))


def _pupil(row: Record, columns: Columns) -> Pupil:
    l1, level = language_named(row.cell(columns.l1)), level_named(row.cell(columns.level))
    return Pupil(_name(row, columns), l1 or "", level or "")


def _name(row: Record, columns: Columns) -> str:
    parts = [part for part in map(row.cell, columns.names) if part]
    if columns.may_hold_full_name and len(parts) == 2:
        shorter, longer = sorted(parts, key=len)
        if shorter != longer and f" {shorter} " in f" {longer.replace(',', ' ')} ":
            return longer
    return _NUMBERING.sub("", " ".join(parts))


def _is_footer(row: Record, columns: Columns) -> bool:
    name = _name(row, columns)
    text = name if name and not name.isdigit() else next(filter(None, row.cells), "")
    return bool(_FOOTER.fullmatch(folded(text)))


def _is_only_numbered(row: Record, columns: Columns) -> bool:
    """A spare row of a form, which has its running number and nothing else."""
    is_unfilled = not row.fault and not any(map(row.cell, columns.used))
    return is_unfilled and not any(map(str.isalpha, "".join(row.cells)))


def _unused_columns(layout: _Layout) -> Iterator[str]:
    headings = layout.header.cells if layout.header else []
    used = layout.columns.used
    if unused := [
        _quoted(text) for index, text in enumerate(headings) if text and index not in used
    ]:
        yield _("These columns were not used: %s.") % ", ".join(unused)
    if layout.columns.l1 is None:
        yield _("No column is called “First language”, so the pupils have none.")


def _faults_above_header(row: Record, columns: Columns) -> Iterator[str]:
    pupil = _pupil(row, columns)
    if pupil.name and pupil.level and not is_label(pupil.name):
        message = _("%s is above the headings. Move the row below them, or delete it.")
        yield message % _cell(row, columns.names[0])


def _header_faults(row: Record, columns: Columns) -> Iterator[str]:
    for one, other in columns.rivals:
        message = _("%(one)s and %(other)s head the same thing. Rename or delete one column.")
        yield message % {"one": _cell(row, one), "other": _cell(row, other)}


def _row_faults(row: Record, layout: _Layout) -> Iterator[str]:
    if row.fault is Fault.QUOTES:
        yield _('A quotation mark (") has no end, or is out of place. Delete it.')
    for index in sorted(row.unworked.intersection(layout.columns.used)):
        yield _("%s is a formula with no result. Type the value itself.") % _cell(row, index)
    if layout.header is None:
        if is_label(row.cell(first := layout.columns.names[0])):
            yield _("%s looks like a title. Delete the row.") % _cell(row, first)
        last = max(layout.columns.used)
        for index, text in enumerate(row.cells):
            if text and not first <= index <= last:
                yield _("%s has no heading. Add a first row that names the columns.") % _cell(
                    row, index
                )
                break
    elif layout.table.separator in (",", ";") and any(row.cells[len(layout.header.cells) :]):
        message = _(
            "There are more cells than headings. Put quotation marks around text with “%s”."
        )
        yield message % layout.table.separator


def _name_faults(row: Record, layout: _Layout, first_row: int) -> Iterator[str]:
    name, index = _name(row, layout.columns), layout.columns.names[0]
    cell = _cell(row, index, name)
    if not name:
        yield _("Cell %s has no name. Add one, or delete the row.") % _address(row, index)
    elif len(name) > LONGEST_NAME:
        message = _("%(cell)s is over %(most)d characters. Shorten the name.")
        yield message % {"cell": cell, "most": LONGEST_NAME}
    elif layout.table.is_windows_1252 and looks_garbled(name):
        yield _("%s has lost its letters. Save the list as .xlsx or “CSV UTF-8”.") % cell
    elif first_row != row.number:
        message = _("%(cell)s is also in row %(row)d. Add an initial to one, or delete one.")
        yield message % {"cell": cell, "row": first_row}


def _language_faults(row: Record, columns: Columns) -> Iterator[str]:
    if columns.l1 is not None and language_named(text := row.cell(columns.l1)) is None:
        yield _(
            "%s is not a language on our list. Write one language in English, or leave it empty."
        ) % _cell(row, columns.l1)
        if nearest := nearest_language(text):
            yield _("Did you mean %s?") % nearest


def _level_faults(row: Record, columns: Columns) -> Iterator[str]:
    if columns.level is None or level_named(row.cell(columns.level)):
        return
    if row.cell(columns.level):
        yield _("%s is not a level. Write A1, A2, B1, B2, C1 or C2.") % _cell(row, columns.level)
    else:
        message = _(
            "Cell %(cell)s has no level for %(name)s. Write A1, A2, B1, B2, C1 or C2, "
            "or delete the row."
        )
        name = next(filter(None, [_name(row, columns), *row.cells]))
        yield message % {"cell": _address(row, columns.level), "name": _quoted(name)}


def _cell(row: Record, index: int, text: str = "") -> str:
    place = {"text": _quoted(text or row.cell(index)), "cell": _address(row, index)}
    return _("%(text)s in cell %(cell)s") % place


def _address(row: Record, index: int) -> str:
    first, last = divmod(index, 26)
    return f"{chr(ord('A') + first - 1) if first else ''}{chr(ord('A') + last)}{row.number}"


def _quoted(text: str) -> str:
    return f"“{text[:_LONGEST_QUOTE]}{'…' * (len(text) > _LONGEST_QUOTE)}”"
