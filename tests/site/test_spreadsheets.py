import csv
import io
import random
from datetime import UTC, date, datetime

import pytest
from django.utils import timezone
from django.utils.translation import gettext_lazy
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from readassist.downloads import Sheet, unguarded, write_csv, write_xlsx

TEXTS = ["=1+1", "@x", "-2", "+44", "\t=A1", "'=1", "#N/A", "007", "<b>é</b>", "_x0041_", "a\nb"]


def opened(*sheets):
    return load_workbook(io.BytesIO(write_xlsx(sheets)))


def read_csv(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_csv_guards_text_but_not_numbers():
    content = write_csv(["=name", "n"], [["-2", -2], ["é", 0.5], [None, date(2026, 3, 1)]])
    assert content.startswith(b"\xef\xbb\xbf")
    assert read_csv(content) == [["'=name", "n"], ["'-2", "-2"], ["é", "0.5"], ["", "2026-03-01"]]


def test_any_text_survives_both_formats_and_never_runs():
    rng = random.Random(0)
    pieces = [*TEXTS, *",;\"' "]
    texts = TEXTS + ["".join(rng.choices(pieces, k=3)) for _ in range(300)]
    cells = [row[0] for row in read_csv(write_csv(["x"], ([text] for text in texts)))[1:]]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
    assert list(map(unguarded, cells)) == texts

    column = opened(Sheet("x", ["x"], ([text] for text in texts))).active["A"][1:]
    assert {cell.data_type for cell in column} == {"s"}
    assert [unescape(cell.value) for cell in column] == texts


def test_xlsx_keeps_numbers_and_dates():
    moment = datetime(2026, 3, 1, 23, 30, tzinfo=UTC)
    row = [-2, 0.25, date(2026, 3, 1), None, float("nan"), moment]
    with timezone.override("Asia/Tokyo"):
        sheet = opened(Sheet("x", "abcdef", [row])).active
    *numbers, day, nothing, not_a_number, local = (cell.value for cell in sheet[2])
    assert (numbers, nothing, not_a_number) == ([-2, 0.25], None, None)
    assert (day.isoformat(), local.isoformat()) == ("2026-03-01T00:00:00", "2026-03-02T08:30:00")


def test_xlsx_takes_text_that_excel_cannot_hold():
    sheet = opened(Sheet("x", "ab", [["a\x00\x0bb\ud800\uffffc", "😀" * 40_000]])).active
    assert sheet["A2"].value.split() == ["a", "b", "c"]
    assert sheet["B2"].value == "😀" * 16_383 + "…"


def test_the_header_is_bold_and_frozen_and_columns_fit():
    sheet = opened(
        Sheet("x", [gettext_lazy("Name"), "n", "Text"], [["x" * 25, 1, "y" * 900]])
    ).active
    assert (sheet["A1"].value, sheet["A1"].font.b, sheet["A2"].font.b) == ("Name", True, False)
    assert sheet.freeze_panes == "A2"
    assert [sheet.column_dimensions[letter].width for letter in "ABC"] == [28, 10, 60]


@pytest.mark.parametrize(
    ("wanted", "given"),
    [
        (["7/B: [a]?", "'quoted'", "", "History"], ["7 B a", "quoted", "Sheet", "History (2)"]),
        (["Words", "words"], ["Words", "words (2)"]),
        (["x" * 40, "x" * 41], ["x" * 30 + "…", "x" * 26 + "… (2)"]),
    ],
)
def test_sheet_titles_are_made_legal_and_distinct(wanted, given):
    assert opened(*(Sheet(title, ["a"], []) for title in wanted)).sheetnames == given
