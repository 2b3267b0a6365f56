import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from predictors.complexity import COMPLEXITY
from predictors.complexity.grading import cefr_level, difficulty, word_scores
from predictors.complexity.interface import Target
from predictors.corpora.dlu import CEFR_LEVELS
from predictors.text import analyse
from tests.predictors.made_up import span

pytestmark = pytest.mark.slow

EASY = "The town has a new school. The children like it, and they walk there every day."
HARD = "The municipality inaugurated an academy, whose austere curriculum exasperates its pupils."


@pytest.fixture(scope="module")
def model():
    return COMPLEXITY.load("default")


def graded(model, text):
    document = analyse(text)
    return difficulty(document, word_scores(model, document))


def test_grade_prints_a_line_for_each_text_and_goes_on_past_a_bad_one(run, tmp_path):
    texts = {"easy": EASY, "numbers": "12 345 !", "page": "<html><p>A cat.</p>", "hard": HARD}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    status, out, err = run("grade", *(tmp_path / name for name in [*texts, "absent"]), "--words")
    easy, hard = map(json.loads, out.splitlines())
    assert easy["difficulty"] < hard["difficulty"]
    assert (easy["cefr"][0], hard["cefr"]) == ("A", "C2")
    assert max(hard["words"], key=lambda pair: pair[1])[0] in {"exasperates", "austere"}
    assert status == 1
    assert "numbers has no English words" in err
    assert "page is RTF, HTML or XML" in err
    assert "absent cannot be read" in err


def test_rewritten_articles_come_out_in_order(model):
    lines = (Path(__file__).parents[3] / "benchmarks/levelled_news.jsonl").read_bytes().splitlines()
    for article in map(json.loads, lines[:8:2]):
        levels = ("elementary", "intermediate", "advanced")
        first, second, third = (graded(model, article[level][:900]) for level in levels)
        assert first < second < third


def test_names_numbers_and_length_do_not_make_a_text_harder(model):
    plain = graded(model, "On Monday, Tom and Ann walked 5 miles to a farm near London.")
    assert graded(
        model, "On Monday, Zbigniew and Oyelaran walked 5,912 miles to a farm near Tlaxcala."
    ) == pytest.approx(plain, abs=0.002)
    assert graded(model, f"{EASY} {HARD} " * 40) == pytest.approx(
        graded(model, f"{EASY} {HARD}"), abs=0.01
    )


def test_capitals_do_not_make_a_text_harder(model):
    assert graded(model, EASY.upper()) == pytest.approx(graded(model, EASY), abs=0.01)


def test_everyday_words_are_the_easiest_and_names_have_no_score(model):
    document = analyse("You saw the ubiquitous cat of Mr Zxqv.")
    scores = dict(zip((t.text for t in document.tokens), word_scores(model, document), strict=True))
    assert max(scores["You"], scores["the"]) < scores["cat"] < scores["ubiquitous"]
    assert np.isnan([scores["Zxqv"], scores["."]]).all()


def test_a_phrase_is_scored_too(model):
    texts = ("It is a [big house].", "It is a [fiscal austerity].")
    easy, hard = model.scores([Target(span(text)) for text in texts])
    assert 0 < easy < hard < 1


@settings(derandomize=True)
@given(st.floats(-1, 2), st.floats(0, 1))
def test_a_harder_text_never_gets_a_lower_level(value, more):
    assert CEFR_LEVELS.index(cefr_level(value)) <= CEFR_LEVELS.index(cefr_level(value + more))


def test_another_language_gets_no_level(run, tmp_path):
    (path := tmp_path / "a.txt").write_text("Los funcionarios frenaron las exportaciones de trigo.")
    status, out, err = run("grade", path)
    assert (status, out, "does not look like English" in err) == (1, "", True)
