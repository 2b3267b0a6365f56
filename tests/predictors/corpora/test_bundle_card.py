import hashlib
import re
from dataclasses import replace
from itertools import count
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from predictors.corpora.bundle.card import About, Credit
from predictors.corpora.bundle.tally import split_of
from predictors.corpora.dlu import Record
from predictors.markdown import plain, table
from tests.predictors.bundles import CREDIT, bundle_of, complete

TRAIN, DEV = (
    next(f"d{n}" for n in count() if split_of(f"d{n}") == split) for split in ("train", "dev")
)


def reading(user, doc, order, l1, chosen, estimated, labels):
    return complete(Record(user, doc, order, l1, chosen, estimated, (doc,) * 4, labels))


# Five speakers of Spanish, of whom one moves from A2 to B1; the later reading comes first.
RECORDS = [
    reading("es0", TRAIN, 1, "es", "B1", "B2", (1, 0, 0, -100)),
    *(reading(f"es{n}", TRAIN, 0, "es", "A2", None, (1, 1, 0, 0)) for n in range(1, 5)),
    reading("it", TRAIN, 0, "it", "C1", "B2", (0, 0, 0, 0)),
    reading("es0", DEV, 0, "es", "A2", None, (1, 1, 1, -100)),
    reading("rare", DEV, 0, "unk", "B1", "A1", (1, 0, -100, -100)),
    reading("silent", DEV, 0, None, None, None, (0, 0, 0, -100)),
]


def rendered(markdown):
    html = MarkdownIt().enable(["table", "strikethrough"]).render(markdown)
    return BeautifulSoup(html, "lxml")


def card_of(folder):
    return rendered((folder / "README.md").read_text(encoding="utf-8").split("\n---\n", 1)[1])


def rows_under(card, heading):
    found = card.find(["h2", "h3"], string=re.compile(f"^{heading}")).find_next("table")
    return [[cell.text for cell in row(["th", "td"])] for row in found("tr")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    articles = {TRAIN: CREDIT, DEV: replace(CREDIT, licence=" "), "unread": CREDIT}
    about = About([("finished", "only")], articles, ["A note."])
    return bundle_of(RECORDS, tmp_path_factory.mktemp("card") / "bundle", about)


@pytest.mark.parametrize(
    ("number", "whole", "dev"),
    [
        (
            "1",
            {"readings": 9, "documents": 2, "learners": 8, "clicks": 13, "content tokens": 31},
            {"readings": 3, "documents": 1, "learners": 3, "clicks": 4, "content tokens": 8},
        ),
        ("2a", {"A1": 1, "B2": 2, "unk": 5, "sum": 8}, {"A1": 1, "B2": 1, "unk": 1, "sum": 3}),
        ("2b", {"A2": 4, "B1": 2, "C1": 1, "unk": 1, "sum": 8}, {"B1": 2, "unk": 1, "sum": 3}),
        ("9a", {"A1": 1, "B2": 1, "unk": 11, "sum": 13}, {"A1": 1, "unk": 3, "sum": 4}),
        ("9b", {"A2": 11, "B1": 2, "sum": 13}, {"A2": 3, "B1": 1, "sum": 4}),
        (
            "10",
            {"es": 5, "it": 1, "hidden": 1, "not given": 1, "sum": 8},
            {"es": 1, "hidden": 1, "not given": 1, "sum": 3},
        ),
        ("11", {"es": 6, "unk": 3, "sum": 9}, {"es": 1, "unk": 2, "sum": 3}),
        ("12", {"es": 5, "unk": 3, "sum": 8}, {"es": 1, "unk": 2, "sum": 3}),
    ],
)
def test_the_papers_tables(folder, number, whole, dev):
    (_, *names), *rows = rows_under(card_of(folder), f"Table {number}:")
    found = {
        split: {name: int(cell) for name, cell in zip(names, cells, strict=True) if cell != "0"}
        for split, *cells in rows
    }
    assert list(found) == ["all", "train", "dev", "test"]
    assert (found["all"], found["dev"], found["test"]) == (whole, dev, {})


def test_the_figures_bars_are_as_tall_as_the_shares(folder):
    shares = {"A1, estimated": 1 / 2, "B2, estimated": 1 / 7, "unk, estimated": 11 / 22}
    shares |= {"A2, self-reported": 11 / 19, "B1, self-reported": 2 / 5}
    boxes = ElementTree.parse(folder / "figure-1.svg").findall("{*}rect[{*}title]")
    bars = {box[0].text: float(box.get("height")) for box in boxes if float(box.get("height"))}
    scale = max(bars.values()) / max(shares.values())
    expected = {f"{name}: {share:.1%}": share * scale for name, share in shares.items()}
    assert bars == pytest.approx(expected, abs=0.1)
    assert card_of(folder).img["src"] == "figure-1.svg"


def test_the_card_has_the_filters_analyser_credits_and_checksums(folder):
    card = card_of(folder)
    assert rows_under(card, "Filters")[1:] == [["finished", "only"]]
    assert rows_under(card, "Analyser")[1:] == [["7", "9"]]
    credits = {row[0]: row[1:] for row in rows_under(card, "Licences")[1:]}
    assert credits == {
        TRAIN: ["train", "A title", "Wikinews", "2019-03-04", "CC BY 2.5", CREDIT.url],
        DEV: ["dev", "A title", "Wikinews", "2019-03-04", "not stated", CREDIT.url],
    }
    for words in ("No licence is stated for 1 of the 2", "The test split is empty", "A note."):
        assert words in card.text
    checksums = dict(rows_under(card, "Checksums")[1:])
    assert len(checksums) == 10
    for name, digest in checksums.items():
        assert hashlib.sha256((folder / name).read_bytes()).hexdigest() == digest


def test_titles_and_credits_stay_text(tmp_path):
    title = "<img src=x> | [a](javascript:b) **c** `d` \\| &amp;\n# e"
    articles = {
        TRAIN: Credit(title, title, "javascript:alert(1)", title, None),
        DEV: replace(CREDIT, url="https://example.org/a|b> <b>"),
    }
    card = card_of(bundle_of(RECORDS, tmp_path / "bundle", About([], articles)))
    [row] = [row for row in rows_under(card, "Licences") if row[0] == TRAIN]
    shown = title.replace("\n", " ")
    assert row[2:] == [shown, shown, "", shown, "javascript:alert(1)"]
    assert [a["href"] for a in card("a")] == ["https://example.org/a%7Cb%3E%20%3Cb%3E"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("a1 \n\\`*_[]()<>&;|~#-+=.:!", min_size=1, max_size=8).filter(str.strip))
def test_any_text_renders_as_itself(text):
    page = rendered(f"{plain(text)}\n\n{table(['x', 'y'], [[plain(text), 'end']])}")
    expected = " ".join(text.split())
    assert [tag.decode_contents(formatter=None) for tag in page(["p", "td"])] == [
        expected,
        expected,
        "end",
    ]
