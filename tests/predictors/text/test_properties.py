import subprocess
import sys
import unicodedata
from itertools import pairwise

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from predictors.text import analyse, analyse_tokens, normalise

pytestmark = pytest.mark.slow

AWKWARD = [
    *" \n\r\t.,'’\"-@/&$(\xad\u200b\u0301\u0344\u2029\ud800ﬁİ👩🏽\u200d\ufe0f",
    *["\n\n", "'s", "n't", "Dr", "U.S", "http://", "co", "The", "running", "5", "I"],
]
texts = st.lists(st.sampled_from(AWKWARD) | st.characters(), max_size=40).map("".join)
seeded = settings(derandomize=True, deadline=None, max_examples=300, database=None)


@seeded
@given(texts)
def test_normalised_text_is_tidy_and_stays_as_it_is(raw):
    text = normalise(raw)
    assert normalise(text) == text
    assert unicodedata.is_normalized("NFC", text)
    for paragraph in text.split("\n\n") if text else []:
        assert paragraph and paragraph == " ".join(paragraph.split())
        unjoined = regex.sub(r"(?<=[\p{So}\p{Sk}\ufe0f])\u200d(?=\p{So})", "", paragraph)
        assert not {"Cc", "Cf", "Cs"} & set(map(unicodedata.category, unjoined))


@seeded
@given(st.text("ab .-\n\r\t", max_size=200))
def test_normalising_loses_nothing_visible(raw):
    assert "".join(normalise(raw).split()) == "".join(raw.split())


@seeded
@given(texts)
def test_every_visible_character_is_in_exactly_one_token(raw):
    document = analyse(raw)
    assert "".join(token.text for token in document.tokens) == "".join(document.text.split())
    for token in document.tokens:
        assert token.text == document.text[token.start : token.end]
        assert token.paragraph == document.text.count("\n\n", 0, token.start)
        assert token.lemma
    for first, second in pairwise(document.tokens):
        assert first.end <= second.start
        assert second.sentence - first.sentence in (0, 1)


@seeded
@given(st.lists(st.sampled_from(["", *AWKWARD]) | texts, max_size=12))
def test_each_given_word_is_one_token(words):
    document = analyse_tokens(words)
    assert [token.text for token in document.tokens] == words
    assert [document.text[token.start : token.end] for token in document.tokens] == words


@pytest.mark.parametrize(
    ("raw", "count"),
    [("a" * 100_000, 1), ("the old dog saw " * 5_000, 20_000), ("(,;" * 3_000, 9_000)],
    ids=["long word", "long sentence", "punctuation"],
)
def test_extreme_text_is_analysed(raw, count):
    assert len(analyse(raw).tokens) == count


def test_importing_and_normalising_load_no_model():
    script = (
        "import sys, predictors.text; predictors.text.normalise('a');"
        "print({'HanTa', 'numpy', 'wordfreq'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
