from datetime import UTC, datetime, timedelta

import pytest
from fsrs import Rating
from hypothesis import given, settings
from hypothesis import strategies as st

from readassist.annotations.models import Example, unpack
from readassist.vocabulary import gaps, reviewing
from readassist.vocabulary.models import Item, Review
from tests.support.log import BODY, as_text, make_article, signed_in

START = datetime(2026, 1, 1, tzinfo=UTC)


def answer(client, typed="", action="check"):
    card = client.get("/review/").context["card"]
    return client.post("/review/", {"card": card.token, "typed": typed, "action": action})


@pytest.mark.parametrize(
    ("typed", "helped", "rating"),
    [
        (" Called  OFF. ", False, Rating.Good),
        ("call off", False, Rating.Good),
        ("alled off", False, Rating.Good),
        ("caled off", False, Rating.Hard),
        ("called off", True, Rating.Hard),
        ("caled off", True, Rating.Hard),
        ("cal", True, Rating.Again),
        ("cancelled", False, Rating.Again),
        ("?", False, Rating.Again),
    ],
)
def test_what_an_answer_is_worth(typed, helped, rating):
    assert gaps.rate(typed, "called off", "call off", helped=helped) == rating


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(st.integers(1, 10**5), st.sampled_from([1, 2, 3])), min_size=1, max_size=9)
)
def test_a_word_always_comes_back_and_a_miss_brings_it_back_at_once(steps):
    at, reviews = START, []
    for minutes, rating in steps:
        at += timedelta(minutes=minutes)
        reviews.append((at, rating))
    schedule = reviewing.replay(reviews, [])
    assert schedule.due_at > at
    if rating == Rating.Again:
        assert (schedule.due_at, schedule.learned_at) == (at + timedelta(minutes=1), None)


def test_a_look_up_between_reviews_is_a_lapse():
    reviews = [(START, 3), (START + timedelta(days=30), 3)]
    assert reviewing.replay(reviews, [START - timedelta(days=1)]).learned_at
    assert not reviewing.replay(reviews, [START + timedelta(days=29.99)]).learned_at


def test_a_word_is_asked_in_its_sentence_then_in_a_new_one_and_is_learned(opened, clock):
    reader = opened("Officials curbed the exports, and curbed them hard.")
    reader.click("curbed")
    item, new = Item.objects.get(), "The law curbed the trade."
    fields = {"lemma": "curb", "pos": "VERB", "unlikely_senses": [], "score": 1, "marks": [8, 14]}
    version = make_article("Other", new).current_version
    Example.objects.create(version=version, hardest=-8, text=new, **fields)
    Example.objects.create(
        version=version, hardest=1, text="Too hard curbed.", **fields | {"score": 2}
    )

    question = as_text(reader.client.get("/review/"))
    assert "Officials c_____ the exports" in question
    assert "curb" not in question
    assert "Right! " in as_text(answer(reader.client, "curbed"))
    assert "comes back in 2 days" in as_text(reader.client.get("/review/"))
    clock(days=3)
    assert "The law c_____ the trade." in as_text(reader.client.get("/review/"))
    answer(reader.client, "curb")
    assert list(Item.objects.learned()) == [item]


def test_a_blank_answer_and_help_are_no_reviews_and_a_second_submission_counts_once(opened):
    reader = opened(BODY)
    reader.click("onerous")
    assert "Type the word" in as_text(answer(reader.client, " "))
    helped = answer(reader.client, "on", "help")
    assert "one____" in helped.text
    assert 'value="on"' in helped.text
    assert not Review.objects.exists()
    for typed in ("onerous", "wrong"):
        sent = {"card": helped.context["card"].token, "typed": typed, "action": "check"}
        assert reader.client.post("/review/", sent).context["rating"] == "hard"
    assert Review.objects.get().rating == Rating.Hard


def test_reviews_change_the_highlights(opened, clock):
    def chance(number):
        reader = opened(f"{BODY} Part {number}.")
        return unpack(reader.reading.scores)[reader.index("mayor")]

    reader = opened(BODY)
    reader.click("mayor")
    before = chance(1)
    answer(reader.client, action="give-up")
    assert chance(2) >= 0.5 > before
    clock(minutes=2)
    answer(reader.client, "mayor")
    recalled = chance(3)
    clock(days=10)
    assert recalled < chance(4) < before


def test_new_words_come_twenty_a_day(learner, clock):
    client = signed_in(learner)
    for number in range(22):
        Item.objects.create(learner=learner, lemma="word", sense=number, lemma_key=1, gloss="x")
    for _ in range(20):
        answer(client, "word")
    assert "enough new words for today" in as_text(client.get("/review/"))
    clock(days=1)
    assert client.get("/review/").context["left"] == 2


def test_a_word_that_the_last_sentence_showed_waits_for_the_others(opened):
    reader = opened(BODY)
    reader.click("onerous", "quarrel", "curbed")
    asked = [answer(reader.client, action="give-up").context["card"].item.lemma for _ in range(3)]
    assert asked == ["curb", "onerous", "quarrel"]


def test_missing_a_phrase_says_nothing_of_its_words_alone(opened):
    reader = opened(BODY)
    reader.click("called")
    answer(reader.client, action="give-up")
    later = opened("She called her mother.")
    assert unpack(later.reading.scores)[later.index("called")] < 0.1
