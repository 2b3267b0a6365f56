import csv
import io
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from predictors.errors import InputError
from readassist.library.adding import MAX_CHARACTERS
from readassist.library.importers.plain import add_samples, read_table
from readassist.library.models import Article
from tests.support.log import make_article

HEADER = ["url", "date", "title", "text"]
ROWS = [
    [
        "https://en.wikinews.org/wiki/Café",
        "2019-01-04",
        "Café opens, at last",
        'Friday, January 4, 2019\n\nA £5 café opened.\n\n"It is good," said Zoë; she smiled.',
    ],
    ["https://www.example.org/rain", "2019-02-20", "Rain", "It rained.\nThen, at six, it ended."],
    ["https://example.org/sun", "2019-03-21", "Sun", "The sun came out."],
]


def table(rows=ROWS, header=HEADER, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *rows])
    return text.getvalue()


@pytest.fixture
def bring(tmp_path, command):
    def import_file(content, *options, name="news.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return command("import_articles", path, *options)

    return import_file


def test_a_csv_keeps_its_sources_and_licences(bring):
    assert bring(table()) == (0, "3 imported, 0 skipped, 0 failed\n", "")
    cafe, rain, _ = Article.objects.order_by("pk")
    assert (cafe.source, cafe.licence, cafe.url) == ("Wikinews", "CC BY 2.5", ROWS[0][0])
    assert (cafe.published, cafe.owner, cafe.visibility) == (date(2019, 1, 4), None, "public")
    assert cafe.current_version.text.split("\n\n")[:2] == [ROWS[0][2], "A £5 café opened."]
    assert (rain.source, rain.licence) == ("example.org", "")


def test_options_fill_in_only_what_the_file_leaves_out(bring):
    bring(table(), "--licence", "CC0")
    assert [a.licence for a in Article.objects.order_by("pk")] == ["CC BY 2.5", "CC0", "CC0"]


@pytest.mark.parametrize(
    "text",
    [
        table(delimiter=";"),
        table(delimiter="\t", lineterminator="\n"),
        table(header=["URL", " Date", "Title ", "TEXT"]),
        "My articles,,,\n\n" + table(),
        table([ROWS[0], [], ["", "", "", ""], ROWS[1], HEADER, ROWS[2]]),
        table([row[::-1] for row in ROWS], HEADER[::-1]),
        table().replace("https://", ""),
        table().replace("2019-02-20", "20/02/2019").replace("2019-03-21", "21st March 2019"),
        table().replace("2019-01-04", "1/4/19").replace("2019-02-20", "2019-02-20T08:00:00Z"),
    ],
)
def test_a_csv_as_people_save_it_reads_like_a_clean_one(text):
    def drafts(text):
        return [found.content for found in read_table(text, "news.csv")]

    assert drafts(text) == drafts(table())


def test_the_same_text_is_skipped_whatever_its_address_title_or_format(bring):
    bring(table())
    again = [["https://example.org/other", "", "Other", "The sun  came out. "]]
    assert bring(table(again))[1] == "0 imported, 1 skipped, 0 failed\n"
    assert bring(ROWS[0][3], name="copy.txt")[1] == "0 imported, 1 skipped, 0 failed\n"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",,Empty,\n", "the article is empty"),
        (",,,No title.\n", "the title is empty"),
        (",someday,Title,Text.\n", "the date 'someday' cannot be read"),
        (",01/02/2024,Title,Text.\n", "day first or month first"),
        (",2999-01-01,Title,Text.\n", "the date 2999-01-01 is in the future"),
        ("see my blog,,Title,Text.\n", "not an http or https address"),
        ("javascript:alert(1),,Title,Text.\n", "not an http or https address"),
        ("http://[,,Title,Text.\n", "not an http or https address"),
        (",,Title,One, two.\n", "the row has 5 cells"),
        (f",,Long,{'a ' * MAX_CHARACTERS}\n", "the limit is 100,000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_row_is_named_and_spares_the_others(bring, row, cause):
    after = table([ROWS[1]]).partition("\n")[2]
    status, out, err = bring(table([ROWS[2]]) + row + after)
    assert (status, out) == (1, "2 imported, 0 skipped, 1 failed\n")
    assert "news.csv, line 3: " in err
    assert cause in err


def test_a_broken_quote_spares_the_rows_above_and_names_the_rest(bring):
    after = table([ROWS[1]]).partition("\n")[2]
    status, out, err = bring(table([ROWS[2]]) + ',,Title,"Never closed.\nMore, and, more\n' + after)
    assert (status, out) == (1, "1 imported, 0 skipped, 1 failed\n")
    assert "news.csv, line 3: the row has a quotation mark" in err
    assert "lines 3 to 6 were not read" in err


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "the article is empty"),
        ("a.txt", "Plain text.".encode("utf-16-le"), "UTF-8"),
        ("a.csv", "title,text\nCafé,It’s here.\n".encode() + b"Bread,It is \xa32.", "mixes UTF-8"),
        ("a.csv", b"name,age\nana,3\n", "no header row"),
        ("a.csv", b"title,text\n\n,\n", "a header but no articles"),
        ("a.txt", b"News\n1 May 2999\nIt rained.", "in the future"),
        ("a.odt", b"PK", ".odt files cannot be read"),
    ],
)
def test_an_unreadable_file_is_named(bring, name, content, cause):
    _, out, err = bring(content, name=name)
    assert out == "0 imported, 0 skipped, 1 failed\n"
    assert name in err
    assert cause in err


def test_a_missing_file_does_not_stop_a_folder(command, tmp_path):
    (tmp_path / "a.txt").write_text("One story.")
    _, out, err = command("import_articles", tmp_path / "gone.txt", tmp_path)
    assert out == "1 imported, 0 skipped, 1 failed\n"
    assert "gone.txt: No such file" in err


def test_a_text_file_gives_its_title_and_its_paragraphs_unwrapped(bring):
    bring("\ufeffBig news\r\n\r\nIt rained all\r\nday long.\r\n\r\nThen it ended.", name="x.txt")
    article = Article.objects.get()
    assert article.title == "Big news"
    assert article.current_version.text == "Big news\n\nIt rained all day long.\n\nThen it ended."


def test_a_text_without_a_title_is_named_after_its_file(bring):
    bring("It rained.\n\nIt ended.", name="weather.txt")
    article = Article.objects.get()
    assert (article.title, article.current_version.text) == ("weather", "It rained.\n\nIt ended.")


def test_a_private_text_does_not_show_through_duplicate_detection(bring, learner):
    bring("A secret.", "--owner", "ana", "--private", name="a.txt")
    assert not Article.objects.visible_to(None).exists()
    assert bring("A secret.", name="a.txt")[1].startswith("1 imported")
    assert make_article("Again", "A secret.", private_to=learner) is None


def test_samples_cover_the_levels_and_stay_archived(command):
    add_samples(say=print)
    samples = Article.objects.samples()
    assert len(samples) == 12
    assert {article.level for article in samples} == {"A2", "B1", "B2", "C1", "C2"}
    assert {article.source for article in samples} == {"Model-written sample"}
    command("archive_articles", samples[0].pk)
    add_samples(say=print)
    assert Article.objects.on_shelf().count() == 11


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(alphabet='ab1,;"\n\r/ ', max_size=60))
def test_any_rows_give_articles_or_causes_on_real_lines(rows):
    text = "date,title,text\n" + rows
    places = [found.place for found in read_table(text, "f")]
    lines = [int(place.rpartition(" ")[2]) for place in places if place != "f"]
    assert places
    assert lines == sorted(set(lines))
    assert all(1 < line <= len(text.splitlines()) for line in lines)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text(alphabet='ab,;"\n ', max_size=20), min_size=1, max_size=5))
def test_well_formed_rows_all_come_back(texts):
    rows = [["", "", "T", f"x{text}x"] for text in texts]
    found = [item.content for item in read_table(table(rows), "f")]
    assert not any(isinstance(draft, InputError) for draft in found)
    assert [draft.body for draft in found] == [row[3] for row in rows]
