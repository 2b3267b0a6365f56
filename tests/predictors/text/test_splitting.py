from itertools import groupby

import pytest

from predictors.text import analyse


def sentences(raw):
    document = analyse(raw)
    groups = (list(group) for _, group in groupby(document.tokens, lambda token: token.sentence))
    return [document.text[tokens[0].start : tokens[-1].end] for tokens in groups]


@pytest.mark.parametrize(
    "marked",
    [
        "co-operate| anti-war| non-stop| re-elect| e-mail| COVID-19",
        "Rao|'s| teachers|'| O'Brien|’s| WHO|'s| that's| cannot",
        "$|1,200.50| US$|5| 3|%| 10|km| 10:30| 21st| 1990s| '70s| .5",
        "(|www.example.org/a|)|,| a.b@example.org|.",
        "https://example.org/wiki/Rock_(music)|.",
        "wait|...| no|—|yes|?!",
        "e.g.| No.| 5| said| no|.",
        "👍🏽|🇬🇧",
    ],
)
def test_tokens(marked):
    tokens = analyse(marked.replace("|", "")).tokens
    assert [token.text for token in tokens] == marked.replace(" ", "").split("|")


@pytest.mark.parametrize(
    "expected",
    [
        ["She left the U.S.", "The rest stayed."],
        ["The U.S. Navy met J. K. Rowling at 5 p.m. on Jan. 3."],
        ['He said "Stop."', '"Why?" she asked.', "Nobody knew!"],
        ["“It ended.”", "(It rained.)", "76 people left."],
        ["So did I.", "Rao did not."],
        ["1. Mix the flour."],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


def test_sentences_are_numbered_through_the_text_and_end_with_their_paragraph():
    tokens = analyse("Storm\n\nRain. Wind").tokens
    assert [(t.paragraph, t.sentence) for t in tokens] == [(0, 0), (1, 1), (1, 1), (1, 2)]
