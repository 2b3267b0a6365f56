import pytest

from readassist.annotations import model_versions
from readassist.annotations.models import unpack
from readassist.reading.models import Answer
from readassist.reading.placement import question_for
from tests.support.jobs import run_jobs
from tests.support.log import BODY, Reader, as_text, make_article, make_user, signed_in, take_check

pytestmark = pytest.mark.django_db


def up_to(rank):
    return lambda word: 0 < word.rank <= rank


def mean_score(user, article):
    return unpack(Reader(user, article).reading.scores).mean()


def test_a_check_sets_a_rough_level_apart_from_the_chosen_one(learner, article):
    assert take_check(learner, up_to(40_000))["HX-Redirect"] == "/check/result/"
    assert (learner.cefr_self, learner.cefr_estimated) == ("B1", "C2")
    result = as_text(signed_in(learner).get("/check/result/"))
    assert "(a guess) C2 The level that you chose B1" in result
    assert Reader(learner, article).reading.cefr_estimated == "C2"


def test_a_check_changes_the_first_article_and_fades_with_time(article, clock):
    weak, strong, unchecked = map(make_user, ("weak", "strong", "unchecked"))
    take_check(weak, up_to(600))
    take_check(strong, up_to(40_000))
    fresh = mean_score(weak, article)
    assert fresh > 2 * mean_score(unchecked, article) > 2 * mean_score(strong, article)
    clock(days=3000)
    twin = make_article(body=f"{BODY} Yes.")
    assert mean_score(weak, twin) == pytest.approx(mean_score(unchecked, twin), rel=0.01)


def test_a_model_without_a_personal_step_still_serves_a_checked_learner(learner, article):
    take_check(learner, up_to(600))
    model_versions.activate(model_versions.built_in_version("frequency"))
    run_jobs("ScoreArticles")
    assert Reader(learner, article).read("boon").reading.model.built_in == "frequency"
    assert learner.level_estimates.count() == 2


def test_saying_yes_to_everything_is_caught_and_leaves_the_last_check_in_force(learner, article):
    take_check(learner, up_to(600))
    take_check(learner, lambda word: True)
    assert learner.cefr_estimated == "A1"
    assert learner.checks.in_force().get().number == 1
    assert "not real" in as_text(signed_in(learner).get("/check/result/"))


def test_an_answer_counts_once_and_a_check_is_taken_up_where_it_was_left(learner):
    client = signed_in(learner)
    answer = {"check": 1, "word": client.get("/check/").context["word"], "knows": "yes"}
    for sent in (answer, answer, {**answer, "word": "other"}, {**answer, "knows": "?"}):
        assert "Word 2 of 25" in as_text(client.post("/check/", sent))
    assert Answer.objects.count() == 1
    assert signed_in(learner).get("/check/").context["word"] == question_for(learner).word.text


def test_the_last_answer_sent_twice_begins_no_second_check(learner, article):
    take_check(learner, up_to(3000))
    again = {"check": 1, "word": Answer.objects.latest("pk").word, "knows": "no"}
    assert signed_in(learner).post("/check/", again)["HX-Redirect"] == "/check/result/"
    assert learner.checks.count() == 1


def test_reading_refines_the_level_without_counting_twice(article):
    clicker, passer = make_user("clicker"), make_user("passer")
    hard = ("curbed", "exports", "protracted", "quarrel", "boon", "mayor", "despondent", "onerous")
    Reader(clicker, article).read(*hard, "port", "ships", "rate", "workers")
    Reader(passer, article).read()
    assert clicker.level_estimates.get().level < passer.level_estimates.get().level - 0.5

    first, second = (make_article(body=f"{BODY} {end}.") for end in ("Yes", "Yes, yes"))
    before = unpack(Reader(passer, first).reading.scores)[:50]
    type(passer).objects.filter(pk=passer.pk).update(cefr_estimated="A1")
    assert (unpack(Reader(passer, second).reading.scores)[:50] == before).all()
