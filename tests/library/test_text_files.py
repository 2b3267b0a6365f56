from datetime import date

import pytest

from predictors.text.files import decode
from readassist.library.importers.plain import read_plain

WRAPPED = (
    "The council met on Monday to discuss a plan by Mayor\n"
    "Rao that would close the old bridge over the river to\n"
    "cars and lorries."
)
STORIES = [
    ("It rained.\nIt ended.", "It rained.\n\nIt ended."),
    ("It rained.\n\nIt ended.", "It rained.\n\nIt ended."),
    (WRAPPED, WRAPPED.replace("\n", " ")),
    (f"{WRAPPED}\n\nIt ended.", WRAPPED.replace("\n", " ") + "\n\nIt ended."),
]


@pytest.mark.parametrize(("story", "body"), STORIES)
@pytest.mark.parametrize(
    ("heading", "published"),
    [
        ("Old bridge may close to all traffic", None),
        ("Old bridge may close to all traffic\n24/01/2019", date(2019, 1, 24)),
        ("24 January 2019\nOld bridge may close to all traffic", date(2019, 1, 24)),
    ],
)
def test_a_heading_needs_no_blank_line(heading, published, story, body):
    draft = read_plain(f"{heading}\n{story}", "file")
    assert (draft.title, draft.published) == ("Old bridge may close to all traffic", published)
    assert draft.body == body


@pytest.mark.parametrize("heading", ["Title\n01/02/2024", "01/02/2024\nTitle"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_an_ambiguous_date_is_not_guessed_and_stays_above_the_story(heading, gap):
    draft = read_plain(f"{heading}{gap}It rained.", "file")
    assert (draft.title, draft.published, draft.body) == ("Title", None, "01/02/2024\n\nIt rained.")


@pytest.mark.parametrize(("story", "body"), STORIES)
def test_the_first_line_of_a_story_is_no_title(story, body):
    draft = read_plain(story, "file")
    assert (draft.title, draft.body) == ("file", body)


def test_a_wrapped_title_stays_whole():
    assert read_plain("Bridge closes\nto cars\n\nIt is old.", "f").title == "Bridge closes to cars"


def test_a_lone_paragraph_under_a_title_is_unwrapped():
    draft = read_plain("News\n\nThe govern\xad\nment met\nRao.\n", "f")
    assert draft.body == "The government met Rao."


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Lech Wałęsa of Gdańsk", "cp1250"), ("Пётр Чайковский", "cp1251"), ("Zoë’s café", "cp1252")],
)
def test_a_story_in_a_windows_code_page_keeps_its_names(name, encoding):
    story = f"The town put up a statue of {name} on Monday. Many people came to see {name} there."
    assert decode(story.encode(encoding)) == story
