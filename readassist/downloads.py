"""Files that a page hands out, and spreadsheets in which people's text stays text."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from itertools import chain, count
from numbers import Number
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify

_TYPES = {
    ".csv": "text/csv; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet
Value = str | int | float | date | None
# A spreadsheet would run such a cell. One more apostrophe keeps it text, and import takes it off.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Excel shows `_x0041_` as `A`, unless its first underscore is itself written that way.
_CHARACTER_CODE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_NOT_IN_TITLES = re.compile(r"[\\/*?:\[\]]")
_RESERVED_TITLE = "history"
_LONGEST_CELL, _LONGEST_TITLE = 32_767, 31
_NARROWEST, _WIDEST, _MARGIN = 10, 60, 3


def download(content: bytes, name: str) -> HttpResponse:
    kind = _TYPES.get(PurePath(name).suffix, "application/octet-stream")
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, content_type=kind, headers={"Content-Disposition": disposition})


def file_stem(*parts: str) -> str:
    """Turn people's own words into a file name that any system can store."""
    words = (slugify(part, allow_unicode=True)[:40] for part in parts)
    return "-".join(filter(None, words)) or "readassist"


class Sheet(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Iterable[Sequence[Value]]


def write_csv(header: Sequence[str], rows: Iterable[Sequence[Value]]) -> bytes:
    """Write a CSV file with a byte-order mark, without which Excel misreads accents."""
    out = io.StringIO()
    csv.writer(out).writerows(map(_guarded, map(_plain, row)) for row in chain([header], rows))
    return out.getvalue().encode("utf-8-sig", errors="replace")


def unguarded(cell: str) -> str:
    """Return the text that `write_csv` was given for this cell."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_xlsx(sheets: Sequence[Sheet]) -> bytes:
    from openpyxl import Workbook  # Slow to load, and few requests need it.

    workbook = Workbook()
    if sheets:
        workbook.remove(workbook.worksheets[0])
    for sheet in sheets:
        _fill(workbook.create_sheet(_free_title(sheet.title, workbook.sheetnames)), sheet)
    out = io.BytesIO()
    workbook.save(out)
    return out.getvalue()


def _plain(value: Value) -> Value:
    """Spreadsheets have no time zones, infinities or lazy translations."""
    if isinstance(value, datetime) and timezone.is_aware(value):
        return timezone.make_naive(value)
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if value is None or isinstance(value, Number | date):
        return value
    return str(value).replace("\0", "")


def _guarded(value: Value) -> Value:
    return "'" + value if isinstance(value, str) and _FORMULA.match(value) else value


def _fill(worksheet: "Worksheet", sheet: Sheet) -> None:
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    widths: dict[int, int] = {}
    for row, values in enumerate(chain([sheet.header], sheet.rows), start=1):
        for column, value in enumerate(map(_plain, values), start=1):
            cell = worksheet.cell(row, column)
            if isinstance(value, str):
                escaped = _CHARACTER_CODE.sub("_x005F_", _NOT_IN_XML.sub(" ", value))
                cell.value = _shortened(escaped, _LONGEST_CELL)
                cell.data_type = "s"
                if _FORMULA.match(value):
                    cell.quotePrefix = True  # Still text after somebody edits the cell.
            else:
                cell.value = value
            if row == 1:
                cell.font = Font(name="Calibri", size=11, bold=True)
            shown = f"{value:g}" if isinstance(value, float) else str(value)
            widths[column] = max(widths.get(column, _NARROWEST), len(shown) + _MARGIN)
    for column, width in widths.items():
        worksheet.column_dimensions[get_column_letter(column)].width = min(width, _WIDEST)
    worksheet.freeze_panes = "A2"


def _free_title(wanted: str, taken: Sequence[str]) -> str:
    words = _NOT_IN_TITLES.sub(" ", _NOT_IN_XML.sub(" ", str(wanted))).split()
    title = " ".join(words).strip("' ") or "Sheet"
    used = {_RESERVED_TITLE, *(name.lower() for name in taken)}
    endings = chain([""], (f" ({number})" for number in count(2)))
    titles = (_shortened(title, _LONGEST_TITLE - len(ending)) + ending for ending in endings)
    return next(title for title in titles if title.lower() not in used)


def _shortened(text: str, longest: int) -> str:
    """Excel counts in UTF-16, where an emoji is two."""
    units = text.encode("utf-16-le")
    if len(units) <= 2 * longest:
        return text
    return units[: 2 * (longest - 1)].decode("utf-16-le", errors="ignore") + "…"
