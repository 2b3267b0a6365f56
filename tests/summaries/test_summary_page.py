import pytest

from predictors.errors import EncoderUnavailable
from readassist.summaries import feedback
from readassist.summaries.models import Summary
from tests.support.jobs import run_jobs
from tests.support.log import BODY, as_text, make_user, signed_in

COPIED = "they will go back to work next month if the company pays them"
WRITTEN = f"Officials curb exports after a long quarrel at the port in Lagos. <b>So</b> {COPIED}."


@pytest.fixture
def finished(opened, settings):
    settings.AIDS_USE_ENCODER = False
    reader = opened(BODY).read("curbed", "despondent")
    reader.address = f"/readings/{reader.reading.pk}/summary/"
    return reader


def test_the_worker_says_what_was_covered_copied_and_used(finished):
    assert "We are reading" in as_text(finished.client.post(finished.address, {"text": WRITTEN}))
    assert finished.client.get(finished.address + "feedback").status_code == 204
    run_jobs("ReviewSummary")
    page = finished.client.get(finished.address + "feedback")
    assert "You wrote about this Officials curbed the exports" in as_text(page)
    assert [verdict for _, verdict in page.context["found"]["points"]].count("covered") == 2
    assert "You used: curb You could also use: despondent" in as_text(page)
    assert f"&lt;b&gt;So&lt;/b&gt; <mark>{COPIED}</mark>" in page.text
    for path in ("", "feedback"):
        assert signed_in(make_user(f"bob{path}")).get(finished.address + path).status_code == 404


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "write your summary"),
        ("Too short.", "whole sentence"),
        ("word " * 999, "2,000 or fewer"),
    ],
    ids=range(3),
)
def test_a_blank_or_huge_summary_comes_back_with_the_cause(finished, text, cause):
    page = finished.client.post(finished.address, {"text": text}).text
    assert cause in page
    assert text.strip() in page
    assert not Summary.objects.exists()


def test_a_summary_sent_while_the_worker_reads_the_last_gets_its_own_feedback(
    finished, monkeypatch
):
    def interrupted(summary):
        if summary.text == WRITTEN:
            finished.client.post(finished.address, {"text": "The mayor was very despondent today."})
        return feedback_on(summary)

    feedback_on = feedback.feedback_on
    monkeypatch.setattr(feedback, "feedback_on", interrupted)
    finished.client.post(finished.address, {"text": WRITTEN})
    run_jobs("ReviewSummary")
    assert Summary.objects.get().feedback["used"] == ["despondent"]


@pytest.mark.parametrize(
    ("error", "said"), [(EncoderUnavailable, "Main points"), (KeyError, "Sorry")]
)
def test_a_failure_leaves_nobody_waiting(finished, monkeypatch, settings, error, said):
    def review(*given, has_title, encoder):
        if encoder:
            raise error("no encoder")
        return real(*given, has_title=has_title, encoder=False)

    real, settings.AIDS_USE_ENCODER = feedback.review, True
    monkeypatch.setattr(feedback, "review", review)
    finished.client.post(finished.address, {"text": WRITTEN})
    run_jobs("ReviewSummary")
    assert said in as_text(finished.client.get(finished.address))


def test_a_summary_in_another_language_is_named_as_such(finished):
    spanish = "Los funcionarios frenaron las exportaciones después de una larga disputa portuaria."
    finished.client.post(finished.address, {"text": spanish})
    run_jobs("ReviewSummary")
    assert "does not look like English" in as_text(finished.client.get(finished.address))
    assert Summary.objects.get().feedback == {"is_english": False}
