import re

import pytest

from tests.support.log import as_text


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        (
            "They curbed the exports.",
            "curbed",
            "^curb verb hard /kɚb/ Listen In the text: curbed .*WordNet 3.0$",
        ),
        ("She couldn’t go.", "couldn’t", "couldn’t is short for could not"),
        ("They called the strike off.", "called", "call off phrase"),
        ("The interest rate fell.", "interest", "interest rate phrase"),
        ("The interest rate fell.", "rate", "interest rate phrase"),
        ("The US told us.", "US", "North America"),
        ("The US told us.", "us", "^us pronoun .*Model-written$"),
        ("We met Dr. Zxqv.", "Zxqv", "This looks like a name"),
        ("They found a zxqv there.", "zxqv", "Not found"),
    ],
)
def test_the_panel_explains(opened, text, word, expected):
    assert re.search(expected, as_text(opened(text).click(word)))


def test_every_token_can_be_clicked(opened):
    reader = opened("A well-known café and/or R&D: see https://example.org/a.b?x=1 for £5 😀.")
    for index in range(len(reader.tokens)):
        assert as_text(reader.post("lookup", start=index))


def test_the_summary_lists_each_looked_up_word_once(opened):
    reader = opened("They are exporting rice. She exports tea. He exported salt.")
    reader.read("exporting", "exports", "exported")
    summary = as_text(reader.client.get(f"/readings/{reader.reading.pk}/"))
    assert "saved 1 word " in summary
    assert "export verb New to send goods" in summary
