import uuid

import pytest
from django.db import DatabaseError
from django.test import Client

from readassist.reading.models import Event
from tests.support.log import Reader, make_user, signed_in

IGNORED = -100


def test_a_click_is_logged_with_language_and_level(reader):
    reader.click("curbed")
    row = Event.objects.values_list("kind", "start", "reading__l1", "reading__cefr_self").get()
    assert row == ("lookup", reader.index("curbed"), "es", "B1")


def test_a_retry_counts_once_and_is_still_answered(reader):
    same = uuid.uuid4()
    assert [reader.click("curbed", id=same).status_code for _ in range(2)] == [200, 200]
    assert Event.objects.count() == 1


def test_a_click_takes_five_queries_and_one_for_examples(reader, django_assert_num_queries):
    reader.click("boon")
    with django_assert_num_queries(5):
        reader.click("people")
    with django_assert_num_queries(6):
        reader.click("curbed")


@pytest.mark.parametrize(
    ("path", "values", "cause"),
    [
        ("lookup", {"start": 9999}, "The token index must be from 0 to "),
        ("lookup", {"start": -1}, "token index"),
        ("lookup", {"start": "²"}, "token index"),
        ("lookup", {"start": "9" * 5000}, "token index"),
        ("lookup", {}, "token index"),
        ("lookup", {"start": 3, "end": 3}, "end index"),
        ("lookup", {"start": 2, "end": 20}, "up to 8 words"),
        ("lookup", {"start": 1, "end": 3}, "one sentence"),
        ("lookup", {"start": 1, "id": "x"}, "UUID"),
        ("seen", {"paragraphs": "0 4"}, "The paragraph index must be from 0 to 3."),
        ("highlights", {"highlights": "maybe"}, "on or off"),
    ],
)
def test_a_bad_event_is_refused_with_its_cause(reader, path, values, cause):
    response = reader.post(path, **values)
    assert response.status_code == 400
    assert cause in response.text
    assert not Event.objects.exists()


@pytest.mark.parametrize("path", ["lookup", "seen", "highlights", "finish"])
def test_another_learners_reading_is_not_found(reader, path):
    reader.client = signed_in(make_user("bob", role="administrator"))
    assert reader.post(path, start=1).status_code == 404
    assert not Event.objects.exists()


def test_another_learners_summary_is_not_found(reader):
    address = f"/readings/{reader.read().reading.pk}/"
    assert reader.client.get(address).status_code == 200
    assert signed_in(make_user("bob")).get(address).status_code == 404


def test_an_expired_session_sends_htmx_to_sign_in(reader):
    headers = {"HX-Request": "true", "HX-Current-URL": "http://localhost/articles/7/"}
    response = Client().post(f"/readings/{reader.reading.pk}/lookup", headers=headers)
    assert response["HX-Redirect"] == "/sign-in/?next=/articles/7/"


def test_the_database_refuses_to_change_an_event(reader):
    reader.click("curbed")
    with pytest.raises(DatabaseError, match="append-only"):
        Event.objects.update(start=0)


def test_the_switch_is_remembered(reader, learner, article):
    reader.post("highlights", highlights="off")
    reader.post("finish")
    assert not Reader(learner, article).reading.highlights_on


def test_finishing_twice_keeps_the_first_time(reader):
    reader.post("finish")
    reader.post("finish")
    reader.reading.refresh_from_db()
    assert reader.reading.finished_at == Event.objects.earliest("at").at


def test_an_unseen_paragraph_is_no_evidence_and_a_click_shows_that_one_was_seen(reader):
    reader.see(1)
    reader.click("onerous")
    labels = dict(zip(reader.words(range(len(reader.tokens))), reader.outcome.labels, strict=True))
    words = ("curbed", "Lagos", "with", "mayor", "onerous", "rules")
    assert [labels[word] for word in words] == [0, 0, IGNORED, IGNORED, 1, 0]


def test_exposure_counts_only_where_highlights_were_on(reader):
    reader.see(1, highlights="off")
    reader.see(2)
    reader.click("despondent", highlights="off")
    outcome, reading = reader.outcome, reader.reading
    met = {i for i in reading.eligible if reader.tokens[i].paragraph == 2}
    met.remove(reader.index("despondent"))
    assert met
    assert set(outcome.highlighted) == met & set(reading.shown)
    assert set(outcome.withheld) == met - set(reading.shown)


def test_time_away_from_the_page_is_not_reading_time(reader, learner, article):
    reader.take_time(minutes=600)
    back = Reader(learner, article)
    back.see()
    assert back.outcome.too_fast


def test_events_that_arrive_late_count_at_the_pages_own_time(reader, learner, article, clock):
    def after(seconds):
        return round(1000 * (reader.reading.started_at.timestamp() + seconds))

    clock(hours=1)
    again = Reader(learner, article)
    for seconds, word in ((5, "curbed"), (10, "boon"), (15, "onerous")):
        again.click(word, at=after(seconds))
    again.see(at=after(21))
    again.post("finish")
    assert not reader.outcome.too_fast
    assert [round(click.seconds) for click in reader.outcome.clicks] == [5, 10, 15]


def test_a_page_cannot_claim_more_time_than_has_passed(reader):
    reader.click("boon", at=0)
    reader.see(at=10**13)
    assert reader.outcome.too_fast
    assert reader.see(at="soon").status_code == 400


def test_time_in_a_hidden_tab_is_not_reading_time(reader, clock):
    reader.see()
    clock(minutes=10)
    reader.post("resumed")
    reader.post("finish")
    assert reader.outcome.too_fast
