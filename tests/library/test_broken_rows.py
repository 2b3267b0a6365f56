import pytest

from predictors.errors import InputError
from readassist.library.importers.plain import read_table


def read(text):
    """The titles that were read, and the causes of failure by line."""
    titles, failures = [], {}
    for place, content in read_table(text, "f"):
        if isinstance(content, InputError):
            failures[int(place.rpartition(" ")[2])] = str(content)
        else:
            titles.append(content.title)
    return titles, failures


@pytest.mark.parametrize(
    ("header", "start"), [("", ""), ("url,date,", ",,"), ("url,", "www.example.org/x,")]
)
@pytest.mark.parametrize("bad", ["B,One, two.", "Only a title"])
def test_each_bad_row_in_a_run_is_named(header, start, bad):
    rows = "".join(f"{start}{row}\n" for row in ["A,Fine.", bad, bad, bad, "C,Fine too."])
    titles, failures = read(f"{header}title,text\n{rows}")
    assert (titles, list(failures)) == (["A", "C"], [3, 4, 5])


@pytest.mark.parametrize("broken", ['B,"Never closed.', 'B,"He said "stop" twice.'])
def test_a_broken_quote_invents_nothing_and_says_what_was_not_read(broken):
    titles, failures = read(f'title,text\nA,Fine.\n{broken}\nLater, it ended.\nYes,no\nC,"Fine."\n')
    assert (titles, list(failures)) == (["A"], [3])
    assert "lines 3 to 6 were not read" in failures[3]


def test_an_address_after_the_text_does_not_make_its_last_line_a_row():
    titles, _ = read('title,text,url\nB,"A "big" one.\nSo,it ended.",https://example.org\n')
    assert titles == []


def test_no_row_is_guessed_at_after_a_broken_quote():
    titles, failures = read(
        "url,date,title,text\n"
        ',,A,"Never closed.\n'
        "On Friday, 4 January 2019, it rained, hard.\n"
        'www.example.org,,B,"Nor this.\n'
        ',2019-01-04,C,"Fine."\n'
    )
    assert (titles, list(failures)) == ([], [2])
    assert "lines 2 to 5 were not read" in failures[2]


@pytest.mark.parametrize(
    "piece", ["Later, it ended.", 'He said, "Stop."', "It cost 1,000 euros.", "It ended."]
)
def test_the_lines_of_an_unquoted_story_are_no_articles(piece):
    titles, failures = read(f"title,text\nA,One, two.\n\n{piece}\n{piece}\nC,Fine.\n")
    assert (titles, list(failures)) == (["C"], [2, 4, 5])


def test_a_sentence_is_no_article_even_after_a_sound_row():
    titles, failures = read("title,text\nA,It rained.\nLater, it ended.\n")
    assert (titles, list(failures)) == (["A"], [3])


def test_a_quoted_story_in_a_bad_row_fails_with_it():
    titles, failures = read('title,text\nA, at last,"One.\nYes,no\nTwo."\nC,Fine.\n')
    assert (titles, list(failures)) == (["C"], [2])


def test_rows_typed_with_spaces_are_read():
    assert read('title, text\nA, It rained.\nB, "One, two."\n') == (["A", "B"], {})
