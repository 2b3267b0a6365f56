from pathlib import Path

import pytest
from openpyxl import Workbook

from predictors import tables
from predictors.errors import InputError
from predictors.lexicon.norms import read_known_shares
from tests.predictors.ratings import ROWS, SHARES, table

PUBLISHED = Path(__file__).parents[4] / "shared" / "data" / "norms"
SAVED = {
    "as published": table(),
    "commas": table(separator=","),
    "semicolons and decimal commas": table(separator=";").replace("0.", "0,"),
    "quoted": table([[f'"{cell}"' for cell in row] for row in ROWS], ", "),
    "a byte-order mark and old line ends": "\ufeff" + table().replace("\n", ""),
    "a title and empty rows": "Ratings, 2014\n\n" + table().replace("\r\n", "\n\t\t\t\n"),
    "other columns and names": table([row[::-1] for row in ROWS]).upper().replace("_", " "),
    "percentages": table().replace("0.96", "96%").replace("1.00", "100 %"),
    "pasted twice": table() * 2,
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_the_table_is_found_by_its_header_however_it_was_saved(text, tmp_path):
    (tmp_path / "ages.csv").write_text("Word,Rating.Mean\nabate,12.1\n")
    (tmp_path / "notes.txt").write_bytes("Café".encode("cp1252"))
    (tmp_path / "any name.CSV").write_bytes(text.encode())
    assert read_known_shares(tmp_path) == read_known_shares(tmp_path / "any name.CSV") == SHARES


def test_a_table_in_utf_16_is_read(tmp_path):
    (tmp_path / "a.txt").write_bytes(table().encode("utf-16"))
    assert read_known_shares(tmp_path) == SHARES


def write_workbook(path):
    book = Workbook()
    sheet = book.create_sheet("After an empty sheet")
    for word, known in [("Word", "Percent_known"), ("drought", 26 / 27), (True, 1)]:
        sheet.append({"A": word, "G": known})
    book.save(path)


def test_a_workbook_is_read_unless_it_unpacks_past_the_limit(tmp_path, monkeypatch):
    write_workbook(tmp_path / "supplement.xlsx")
    assert read_known_shares(tmp_path) == {"drought": 0.96, "true": 1.0}
    monkeypatch.setattr(tables, "MOST_MEGABYTES", 0.01)
    with pytest.raises(InputError, match="unpacks to over"):
        read_known_shares(tmp_path)
    monkeypatch.setattr(tables, "MOST_MEGABYTES", 0.001)
    with pytest.raises(InputError, match="holds over"):
        read_known_shares(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"Word\tConc.M\nabate\t1.9\n", "Word and Percent_known. Download"),
        ("a.txt", table(ROWS[:1]).encode(), "no table of words"),
        ("a.txt", table().encode("utf-16-le"), "UTF-8"),
        ("a.xlsx", b"not a workbook", "cannot be read as a table"),
        ("a.txt", table().replace("0.86", "86").encode(), "row 3 needs .* from 0 to 1"),
        ("a.txt", table().replace("0.86", "0.86%").encode(), "row 3 needs"),
        ("a.txt", table().replace("0.86", "nan").encode(), "row 3 needs"),
        ("a.txt", (table() + "Abate\t0\t1.9\t0.5").encode(), "row 7 .* second, different"),
        ("a.csv", table(separator=",").replace("0.", "0,").encode(), "row 2 has more cells"),
    ],
)
def test_what_cannot_be_read_gets_a_message(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_known_shares(tmp_path)


def test_two_tables_must_agree(tmp_path):
    (tmp_path / "a.txt").write_text(table())
    (tmp_path / "b.csv").write_text(table(separator=","))
    assert read_known_shares(tmp_path) == SHARES
    (tmp_path / "b.csv").write_text(table(ROWS[:3]))
    with pytest.raises(InputError, match=r"differ: a\.txt, b\.csv"):
        read_known_shares(tmp_path)


@pytest.mark.skipif(not PUBLISHED.is_dir(), reason="the ratings are not redistributed")
def test_the_published_table_is_read_whole():
    assert len(read_known_shares(PUBLISHED)) == 39_954
