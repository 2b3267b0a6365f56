import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from predictors.errors import EncoderUnavailable
from predictors.summaries import review
from predictors.text import analyse

HEADLINE = "Storm closes the harbour and destroys fishing boats"
STORM = "A violent storm destroyed forty fishing boats in the harbour on Monday."
FESTIVAL = "The mayor called off the summer festival because the streets were flooded."
REPAIRS = "Engineers will repair the broken wall with money from the government."
NAME = "the International Union for Conservation of Nature and Natural Resources"
TEXT = "\n\n".join([HEADLINE, "Monday, June 3, 2019", STORM, FESTIVAL, "Who will pay?", REPAIRS])


def reviewed(summary, words=(), article=TEXT, encoder=False):
    return review(analyse(article), analyse(summary), words, has_title=True, encoder=encoder)


def verdicts(summary, **options):
    return [point.verdict for point in reviewed(summary, **options).points]


def points(article):
    return [article[start:end] for start, end, _ in reviewed("", article=article).points]


def test_points_are_statements_that_do_not_repeat():
    assert points(TEXT) == [STORM, FESTIVAL, REPAIRS]
    repeated = points("\n\n".join([TEXT, STORM, STORM]))
    assert sorted(repeated) == sorted([STORM, FESTIVAL, REPAIRS])


def test_the_first_paragraph_is_a_point_unless_it_is_the_headline():
    assert points(STORM) == []
    feedback = review(analyse(STORM), analyse(STORM), [], has_title=False, encoder=False)
    assert feedback.points == [(0, len(STORM), "covered")]


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        ("The storm destroy many boat in the harbor.", ["covered", "missed", "missed"]),
        ("The enginers do it and the goverment is going to pay.", ["missed", "missed", "covered"]),
        ("They will mend it, and the authorities pay.", ["missed", "missed", "unsure"]),
        ("I like to play tennis with my sister.", ["missed"] * 3),
        ("", ["missed"] * 3),
        ("storm boats harbour mayor festival engineers wall", ["unsure"] * 3),
        ("Una tormenta destruyó los barcos y no hay festival.", ["unsure"] * 3),
    ],
)
def test_verdicts_without_the_encoder(summary, expected):
    assert verdicts(summary) == expected


@pytest.mark.slow
def test_the_encoder_sees_a_paraphrase_and_is_the_sense_models_copy():
    from predictors.ml.reader import frozen_reader
    from predictors.senses.gloss import GlossSettings

    frozen_reader(GlossSettings().encoder)
    loads = frozen_reader.cache_info().misses
    summary = "On Monday a hurricane wrecked lots of fishermen's ships at the port."
    assert verdicts(summary, encoder=True) == ["covered", "missed", "missed"]
    assert frozen_reader.cache_info().misses == loads


STOLEN = "The famous painting was stolen from the museum on Monday."
NOT_STOLEN = "The famous painting was not stolen from the museum on Monday."


@pytest.mark.parametrize("encoder", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("point", "summary", "expected"),
    [
        (STOLEN, "The painting was stolen from the museum.", "covered"),
        (STOLEN, "The painting was not stolen from the museum.", "unsure"),
        (STOLEN, "The famous painting was in the museum, but it was not stolen.", "unsure"),
        (STOLEN, "The famous painting wasn’t stolen from the museum.", "unsure"),
        (STOLEN, "They didnt steal the famous painting from the museum.", "unsure"),
        (STOLEN, "Nobody stole the famous painting from the museum.", "unsure"),
        (STOLEN, "Thieves failed to steal the famous painting from the museum.", "unsure"),
        (STOLEN, "The painting was stolen from the museum, and I do not like it.", "covered"),
        (STOLEN, "Not only the famous painting was stolen from the museum.", "covered"),
        (NOT_STOLEN, "The painting was stolen from the museum.", "unsure"),
        (NOT_STOLEN, "Nobody stole the famous painting from the museum.", "covered"),
    ],
)
def test_the_opposite_of_a_point_is_not_ticked(point, summary, expected, encoder):
    article = "\n\n".join([HEADLINE, point, FESTIVAL, REPAIRS])
    assert verdicts(summary, article=article, encoder=encoder)[0] == expected


def test_a_missing_encoder_is_reported(monkeypatch):
    monkeypatch.setitem(sys.modules, "predictors.ml.reader", None)
    with pytest.raises(EncoderUnavailable):
        reviewed(STORM, encoder=True)


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        (f"I read this. {STORM} Sad!", [STORM[:-1]]),
        (f"{REPAIRS} {STORM}", [REPAIRS[:-1], STORM[:-1]]),
        (STORM.upper().replace(" IN", ", IN"), [STORM[:-1].upper().replace(" IN", ", IN")]),
        ("A violent storm destroyed forty of them.", []),
        (f"They asked {NAME} about it.", []),
    ],
)
def test_long_runs_are_copied_but_a_long_name_is_not(summary, expected):
    copied = reviewed(summary, article=f"{TEXT} Experts from {NAME} came.").copied
    assert [summary[start:end] for start, end in copied] == expected


@pytest.mark.parametrize(
    ("word", "summary", "is_used"),
    [
        ("destroy", "It is destroying them.", True),
        ("destroyed", "Storms destroy boats.", True),
        ("break", "The wall broke.", True),
        ("call off", "She called the big party off.", True),
        ("call off", "She calls it off.", True),
        ("call off", "She called. Off they went.", False),
        ("call off", "She called and ran off.", False),
        ("take into account", "They took the rain into account.", True),
        ("sea wall", "The sea broke the wall.", False),
        ("well-known", "It is well known.", True),
        ("harbour", "The port is closed.", False),
        ("art", "They started.", False),
    ],
)
def test_used_words(word, summary, is_used):
    assert reviewed(summary, [word, word]).used == [word] * is_used


PARTS = [*TEXT.split(), STORM, FESTIVAL, REPAIRS, "\n\n", ".", "?", '"', "-", "'s", "船", "İ", "5"]
texts = st.lists(st.sampled_from(PARTS) | st.characters(), max_size=12).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(texts, texts, st.lists(texts, max_size=2), st.booleans())
def test_any_texts_give_well_formed_feedback(first, second, words, has_title):
    article, summary = analyse(first), analyse(second)
    feedback = review(article, summary, words, has_title=has_title, encoder=False)
    body = [token for token in article.tokens if token.paragraph or not has_title]
    places = [point[:2] for point in feedback.points]
    for spans, tokens in ((places, body), (feedback.copied, summary.tokens)):
        assert {start for start, _ in spans} <= {token.start for token in tokens}
        assert {end for _, end in spans} <= {token.end for token in tokens}
        assert all(one[0] < one[1] <= two[0] for one, two in pairwise(spans))
    assert len(places) <= 5
    assert set(feedback.used) <= set(words)
    unwritten = review(article, analyse(""), words, has_title=has_title, encoder=False)
    assert unwritten == ([(*place, "missed") for place in places], [], [])


def test_importing_does_not_import_torch():
    code = "import sys, predictors.summaries; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
