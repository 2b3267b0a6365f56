from datetime import date, timedelta

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from readassist import charts
from readassist.vocabulary.models import Item
from readassist.vocabulary.progress import periods
from tests.support.classes import Teacher
from tests.support.log import Reader, as_text, make_article, make_user, signed_in

TEN_WORDS = "The old mayor went to the town on day {}."


def test_the_charts_hold_what_was_done_each_day(learner, clock):
    def read(number, *words):
        text = TEN_WORDS.format(number)
        return Reader(learner, make_article("Day", text, title_in_text=False)).read(*words)

    read(1, "mayor", "old", "mayor")
    read(2, "the")
    Reader(make_user("bob"), make_article()).read("boon")
    Item.objects.filter(lemma="mayor").update(learned_at=timezone.now())
    clock(days=2)
    read(3)
    skimmed = Reader(learner, make_article("Skimmed", TEN_WORDS * 30))
    skimmed.see()
    page = signed_in(learner).get("/progress/").context

    def values(chart):
        return [mark.value for mark in page[chart].marks]

    assert values("read") == ["0", "0", "0", "0", "20", "0", "10"]
    assert values("rate") == ["15.0", "0.0"]
    assert values("learned") == ["0", "0", "0", "0", "1", "1", "1"]
    assert len(values("level")) == 2
    assert (page["articles"], page["words_read"], page["words_learned"]) == (3, 30, 1)


def test_a_new_learner_is_told_how_to_begin(learner):
    assert "Read your first article" in as_text(signed_in(learner).get("/progress/"))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.dates(date(2020, 1, 1), date(2030, 1, 1)), st.integers(0, 390))
def test_the_periods_cover_the_first_year_in_a_few_steps(today, age):
    starts = periods(today - timedelta(age), today).starts
    assert starts[0] <= today - timedelta(age)
    assert starts == sorted(set(starts))
    assert starts[-1] <= today
    assert 7 <= len(starts) <= 14


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.none() | st.floats(0, 1e6), min_size=1, max_size=14))
def test_every_mark_is_inside_its_chart_and_true_to_the_axis(values):
    chart = charts.amounts(["x"] * len(values), values)
    top = int(chart.ticks[0].label.replace(",", ""))
    assert all(0 <= mark.y <= 100 and 0 < mark.x < 100 for mark in chart.marks)
    drawn = [mark.height * top / 100 for mark in chart.marks]
    assert drawn == pytest.approx([value for value in values if value is not None])


def figures(learner):
    context = signed_in(learner).get("/progress/").context
    return [context[name] for name in ("articles", "words_read", "read", "rate")]


def test_deleting_ones_own_text_leaves_progress_as_it_was(learner):
    article = make_article("Diary", TEN_WORDS.format(1), private_to=learner)
    Reader(learner, article).read("mayor")
    Reader(learner, article).read()
    before = figures(learner)
    signed_in(learner).post(f"/texts/{article.pk}/erase")
    assert (learner.readings.count(), before[:2]) == (0, [1, 22])
    assert figures(learner) == before


def test_a_half_read_article_that_is_then_assigned_counts_its_words_once(learner, article):
    teacher, half = Teacher(), Reader(learner, article)
    half.take_time()
    half.see(0, 1)
    Reader(teacher.admit(learner), assignment=teacher.assign(article)).read()
    assert figures(learner)[:2] == [1, article.current_version.word_count]
