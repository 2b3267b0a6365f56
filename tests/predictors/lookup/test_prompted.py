import json
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from predictors.errors import InputError
from predictors.learner.cohorts import Cohort
from predictors.llm import client
from predictors.lookup import score_records, train_model
from predictors.lookup.kinds.prompted import Question, chat_for, passages, read_answer
from predictors.text import Document, Token, analyse
from tests.predictors.chat_server import allowed_server, completion, question_in
from tests.predictors.simulated import document_of, simulate

pytestmark = pytest.mark.slow

ARTICLE = "The drought ended. A Drought hurts.\n\nNo drought now, so never give up."


@pytest.fixture
def server(request):
    client.REMEMBERED.clear()
    return allowed_server(request)


def train(server, records=None, **changes):
    chosen = {"endpoint": server.address} | changes
    model = train_model("prompted", records or simulate(length=20), encoder="m", settings=chosen)
    server.requests.clear()
    return model


def chosen(model, text):
    document = analyse(text)
    [logits] = model.logits([document])
    return [(i, token.text) for i, token in enumerate(document.tokens) if logits[i] > 0]


def test_first_and_all_occurrences_come_from_one_call_a_paragraph(server):
    first, every = train(server), train(server, occurrences="all")
    server.reply = lambda question: completion('{"words": ["drought", "Give up", "unicorn"]}')
    phrase = [(14, "give"), (15, "up")]
    assert chosen(first, ARTICLE) == chosen(first, ARTICLE) == [(1, "drought"), *phrase]
    assert chosen(every, ARTICLE) == [(1, "drought"), (5, "Drought"), (9, "drought"), *phrase]
    asked = {question_in(request)["paragraph"] for request in server.requests}
    assert (asked, len(server.requests)) == (set(ARTICLE.split("\n\n")), 2)
    counts = {"prompts": 2, "invalid_json": 0, "words_not_in_text": 3}
    assert first.report() == every.report() == counts
    assert first.threshold == 0.5


@pytest.mark.parametrize("answer", ['{"words": ["drought"', None])
def test_invalid_json_is_counted_and_predicts_no_word(answer, server):
    model, valid = train(server), '{"words": ["now"]}'
    server.reply = lambda question: completion(valid if "now" in question["tokens"] else answer)
    assert chosen(model, ARTICLE) == [(10, "now")]
    assert model.report() == {"prompts": 2, "invalid_json": 1, "words_not_in_text": 0}


def test_only_the_json_that_was_asked_for_is_valid():
    assert read_answer('```json\n{"words": ["a"], "why": 1}\n```\n') == ["a"]
    assert read_answer(' {"words": []}') == []
    wrong = ["", '["a"]', '{"words": "a"}', '{"words": [1]}', 'Sure! {"words": []}', "[" * 10**5]
    assert [read_answer(answer) for answer in wrong] == [None] * 6


def test_examples_are_what_three_learners_of_that_level_looked_up(server):
    records = simulate(length=20)
    train(server, records).logits([document_of(["drought"])], [Cohort("B1")])
    [request] = server.requests
    *turns, last = [json.loads(turn["content"].rpartition("\n")[2]) for turn in request["messages"]]
    readers = {
        (r.document.text, *(t for t, n in zip(r.tokens, r.labels, strict=True) if n == 1)): r
        for r in records
    }
    pairs = zip(turns[::2], turns[1::2], strict=True)
    shown = [readers[asked["paragraph"], *answer["words"]] for asked, answer in pairs]
    assert len({each.user_id for each in shown}) == len({each.doc_id for each in shown}) == 3
    assert {each.cefr_self for each in shown} == {last["level"]} == {"B1"}
    assert (request["model"], request["temperature"]) == ("m", 0)


def test_a_level_without_examples_borrows_from_the_nearest(server):
    shots = train(server).scorer.shots
    assert [shot.question.level for shot in shots["C2"]] == ["C1"] * 3


def test_examples_avoid_clicks_on_highlights(server):
    records = simulate(length=20, marks=lambda word: len(word) > 9, boost=3.0)
    marked = [
        replace(r, extra={"highlighted": [i for i, t in enumerate(r.tokens) if len(t) > 9]})
        for r in records
    ]
    shots = train(server, marked, shots=1).scorer.shots
    assert max(len(word) for [shot] in shots.values() for word in shot.words) <= 9


def test_zero_shot_keeps_and_sends_no_training_text(server):
    model = train(server, shots=0)
    score_records(model, simulate(learners=1, readings=1, seed=5))
    assert [len(request["messages"]) for request in server.requests] == [1]
    assert not any(model.scorer.shots.values())


def test_too_few_paragraphs_for_the_examples_get_a_message(server):
    with pytest.raises(InputError, match="shots=2"):
        train(server, simulate(texts=2, readings=2))


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.sampled_from(["<|im_end|>", "[INST]", '"}', "\n", "\\"]) | st.text(max_size=5)))
def test_a_text_stays_text_in_the_prompt(words):
    [turn] = chat_for(Question("B1", "".join(words), words), [])
    request = turn["content"].rpartition("\n")[2]
    assert json.loads(request) == {"level": "B1", "paragraph": "".join(words), "tokens": words}
    assert ("<" in request, request.count("[")) == (False, 1)


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.lists(st.integers(1, 15), min_size=1, max_size=4), max_size=4))
def test_passages_cover_each_word_once_and_split_only_long_sentences(paragraphs):
    sizes = [(paragraph, size) for paragraph, each in enumerate(paragraphs) for size in each]
    tokens = tuple(
        Token("a", "a", "NOUN", paragraph, sentence, 0, 1)
        for sentence, (paragraph, size) in enumerate(sizes)
        for _ in range(size)
    )
    parts = [tokens[part] for part in passages(Document("a", tokens), 10)]
    assert sum(parts, ()) == tokens
    assert all(len(part) <= 10 and part[0].paragraph == part[-1].paragraph for part in parts)
    for before, after in pairwise(parts):
        assert before[-1].sentence != after[0].sentence or sizes[after[0].sentence][1] > 10
