import re

import pytest
from django.utils.html import strip_tags

from readassist.annotations.models import Example
from readassist.library.adding import save_version
from tests.support.jobs import run_jobs
from tests.support.log import BODY, Reader, make_article, make_user, signed_in

OWN = f"The drought was very bad for farmers, whose fields had no water. {BODY}"
HELPFUL = [
    "After months without rain, the drought killed the crops and dried the rivers.",
    "Farmers lost their cows when the long drought left the fields with no water.",
    "The lake is almost empty because the drought has stopped the rain for years.",
    "During the hot summer drought, families had to carry water from the <b> river.",
]
OBSCURE = "With no rainfall, the pernicious drought desiccated the meagre water of the aquifers."


def examples(response):
    found = re.findall(r"<li>(.*) <a href", response.text)
    return [strip_tags(each).replace("&lt;", "<").replace("&gt;", ">") for each in found]


def test_the_panel_opens_on_the_sense_of_the_sentence_once_the_worker_has_run(library, learner):
    [article] = library(Story="Move the cursor on the computer screen with the mouse.")
    reader = Reader(learner, article)
    before = reader.click("mouse").text
    run_jobs("PrepareArticle")
    after = reader.click("mouse").text
    assert before.index("long thin tail") < before.index("control a computer")
    assert after.index("control a computer") < after.index("long thin tail")
    assert after.count("<li ") == before.count("<li ")
    reader.read()
    assert "control a computer" in reader.client.get(f"/readings/{reader.reading.pk}/").text


@pytest.mark.parametrize("encoder", [True, False])
def test_the_three_best_examples_come_from_other_articles(library, settings, encoder):
    settings.AIDS_USE_ENCODER = encoder
    unfit = {
        "Vague": "I do not know what they think about the drought or anything.",
        "Long": HELPFUL[0].replace("crops", "crops, " + "the plants, " * 10),
        "Headline": "Drought kills crops and dries rivers after months without rain",
        "Quotation": 'He said, "The drought killed the crops and dried all of the rivers. Yes."',
        "Empty": "A spokesman declined to comment on the drought when reporters asked on Tuesday.",
        "Again": f"{HELPFUL[0]} It was sad.",
    }
    own, *_ = library(Own=OWN, **unfit, **{f"Story {n}": text for n, text in enumerate(HELPFUL)})
    run_jobs("PrepareArticle")
    scores = dict(Example.objects.filter(lemma="drought").values_list("text", "score"))
    assert set(scores) - {OWN.partition(" Officials")[0]} == set(HELPFUL)
    panel = Reader(make_user("cy", cefr_self="C1"), own).click("drought")
    assert examples(panel) == sorted(HELPFUL, key=scores.get, reverse=True)[:3]
    assert "<b>drought</b>" in panel.text
    assert "<mark>" in panel.text.partition('class="quotes"')[2].partition("</ul>")[0]


def test_the_sentence_being_read_is_no_example_of_itself(library):
    own, *_ = library(Own=f"{HELPFUL[2]} {BODY}", Copy=HELPFUL[2], Other=HELPFUL[1])
    run_jobs("PrepareArticle")
    assert examples(Reader(make_user("cy", cefr_self="C1"), own).click("drought")) == [HELPFUL[1]]


def test_an_example_is_made_of_words_that_this_learner_knows(library):
    own, *_ = library(
        Own=OWN, Easy=HELPFUL[2], Middling=HELPFUL[0].replace("dried", "depleted"), Hard=OBSCURE
    )
    run_jobs("PrepareArticle")
    assert Example.objects.filter(lemma="drought", text=OBSCURE).exists()
    beginner, expert = (
        examples(Reader(make_user(level, cefr_self=level), own).click("drought"))
        for level in ("A2", "C2")
    )
    assert beginner == [HELPFUL[2]]
    assert len(expert) == 2
    assert OBSCURE not in expert


def test_an_example_comes_only_from_text_that_the_learner_may_read_now(library):
    own, archived, edited = library(Own=OWN, Archived=HELPFUL[0], Edited=HELPFUL[1])
    owner, stranger = (make_user(name, cefr_self="C1") for name in ("owner", "stranger"))
    make_article("Diary", HELPFUL[3], private_to=owner)
    run_jobs("PrepareArticle")
    archived.is_archived = True
    archived.save()
    save_version(edited, "Nothing is left of it.", starts_with_title=True)
    assert examples(Reader(stranger, own).click("drought")) == []
    panel = Reader(owner, own).click("drought")
    assert examples(panel) == [HELPFUL[3]]
    assert "&lt;b&gt;" in panel.text


def test_an_example_in_another_sense_is_left_out(library):
    own, *_ = library(
        Own=f"On the building site, a tall crane lifted the heavy steel beams. {BODY}",
        Machine="The workers used a huge crane to lift and move heavy boxes onto the ship.",
        Bird="The crane is a tall bird with long legs that catches fish in wet marshes.",
    )
    run_jobs("PrepareArticle")
    assert Example.objects.filter(lemma="crane").count() == 3
    [shown] = examples(Reader(make_user("cy", cefr_self="C2"), own).click("crane"))
    assert shown.startswith("The workers")


def test_words_and_articles_are_rated_at_once_and_phrases_by_the_worker(library, learner):
    [article] = library(Port=BODY)
    reader = Reader(learner, article)
    assert re.search(r"About [AB][12]</span>", signed_in(learner).get("/").text)
    assert re.search(r"About [AB][12]</span>", reader.page.text)
    assert '<span class="tag">easy</span></h2>' in reader.click("people").text
    assert '<span class="tag">very hard</span></h2>' in reader.click("despondent").text
    assert 'class="tag"' not in reader.click("Lagos").text
    assert "phrase</span> </h3>" in reader.click("rate").text
    run_jobs("PrepareArticle")
    assert re.search(r'phrase</span> <span class="tag">(easy|medium)', reader.click("rate").text)


def test_rude_senses_are_folded_away_and_rude_sentences_are_no_examples(library):
    rude = HELPFUL[0].replace("the drought", "the fucking drought")
    own, other = library(Own=f"The boy saw the black water. {OWN}", Rude=rude)
    run_jobs("PrepareArticle")
    reader = Reader(make_user("cy", cefr_self="C2"), own)
    polite, _, folded = reader.click("boy").text.partition("1 rude or sexual meaning")
    assert "slur" not in polite
    assert "slur" in folded
    assert not Example.objects.filter(text=rude).exists()
    assert (
        '<li lang="en"><span class="tag rude">'
        in Reader(reader.reading.learner, other).click("fucking").text
    )
