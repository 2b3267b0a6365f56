import random
from datetime import UTC, date, datetime, timedelta

import numpy as np
import pytest
from scipy.special import expit, logit

from readassist.annotations import model_versions
from readassist.annotations.models import pack
from readassist.annotations.scores import served
from readassist.reading.models import Reading
from readassist.training import live
from tests.support.log import Reader, as_text, make_article, make_user

pytestmark = pytest.mark.django_db
HARD = ("curbed", "protracted", "onerous")


@pytest.fixture(autouse=True)
def on_a_friday(time_machine):
    time_machine.move_to(datetime(2026, 3, 13, 12, tzinfo=UTC))


@pytest.fixture
def five(researcher, article):
    return [Reader(make_user(f"u{number}"), article).read(*HARD) for number in range(5)]


def quality(unit="day"):
    return live.quality(served(model_versions.active_version().pk), unit)


def test_it_judges_what_was_served_with_the_highlights_offset(five, researcher):
    [before] = quality()
    chances = np.full(len(five[0].tokens), 0.25)
    Reading.objects.update(scores=pack(chances))
    [row] = quality()
    lit = sum(len(reader.outcome.highlighted) for reader in five) / row["tokens"]
    raised = expit(logit(0.25) + served(five[0].reading.model_id).personal.highlight_offset)
    assert lit > 0
    assert row["predicted"] == pytest.approx(lit * raised + (1 - lit) * 0.25)
    assert (row["learners"], row["readings"], row["positives"]) == (5, 5, 15)
    assert before["auc"] > 0.9
    assert "AUC over time" in researcher.get("/research/models/?by=week").text


@pytest.mark.parametrize("change", ["simulated", "private", "other model"])
def test_a_reading_that_does_not_count_leaves_too_few_learners(five, researcher, change):
    reading = five[0].reading
    changes = {
        "simulated": {"is_simulated": True},
        "private": {
            "article": make_article("Mine", "I saw the sea today.", private_to=reading.learner)
        },
        "other model": {"model": model_versions.built_in_version("frequency")},
    }
    assert quality()
    Reading.objects.filter(pk=reading.pk).update(**changes[change])
    assert quality() == quality("week") == []
    assert "Too little data" in as_text(researcher.get("/research/models/"))


@pytest.mark.parametrize("listed", [10, 2000])
def test_a_busy_day_is_sampled(five, article, monkeypatch, listed):
    for number in range(7):
        Reader(make_user(f"v{number}"), article).read(*HARD)
    monkeypatch.setattr(live, "MOST_LISTED", listed)
    monkeypatch.setattr(live, "_AT_AN_END", 3)
    monkeypatch.setattr(live, "MOST_READINGS", 6)
    [row] = quality()
    assert (row["readings"], row["is_sample"]) == (6, True)


def test_a_weeks_days_are_all_shown_in_large_runs_or_all_hidden():
    draw = random.Random(0)
    for _ in range(300):
        days = [date(2026, 3, 9) + timedelta(days) for days in range(7)]
        people = [
            draw.sample(range(draw.randint(6, 9)), draw.choice([0, 0, 1, 2, 6])) for _ in days
        ]
        week = [
            live.Period(day, day, [live.Outcome(each, None, None) for each in own], False)
            for day, own in zip(days, people, strict=True)
        ]
        runs = live.merge_small(week)
        everyone = [each for own in people for each in own]
        assert all(run.learners >= 5 for run in runs)
        shown = [outcome.learner for run in runs for outcome in run.outcomes]
        assert shown == (everyone if len(set(everyone)) >= 5 else [])
