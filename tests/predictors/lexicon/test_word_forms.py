import random

import pytest

from predictors.lexicon import frequency
from predictors.lexicon.morphology import are_one_family
from predictors.lexicon.semantics import are_near
from predictors.lexicon.word_forms import Form, form_of, inflect
from predictors.wordnet.inflection import is_lemma
from predictors.wordnet.network import meanings


def verbs(seed, count):
    common = [word for word in frequency.common_words("en") if is_lemma(word, "VERB")]
    return random.Random(seed).sample(common, count)


@pytest.mark.parametrize(
    ("lemma", "pos", "form", "word"),
    [
        ("city", "NOUN", Form.S, "cities"),
        ("church", "NOUN", Form.S, "churches"),
        ("shelf", "NOUN", Form.S, "shelves"),
        ("deny", "VERB", Form.S, "denies"),
        ("admit", "VERB", Form.PAST, "admitted"),
        ("hop", "VERB", Form.PAST, "hopped"),
        ("agree", "VERB", Form.ING, "agreeing"),
        ("argue", "VERB", Form.ING, "arguing"),
        ("swim", "VERB", Form.ING, "swimming"),
        ("heavy", "ADJ", Form.COMPARATIVE, "heavier"),
        ("big", "ADJ", Form.SUPERLATIVE, "biggest"),
    ],
)
def test_a_lemma_takes_a_form_and_the_form_is_recognised(lemma, pos, form, word):
    assert inflect(lemma, pos, form) == word
    assert form_of(word, lemma, pos) is form


@pytest.mark.parametrize(
    ("lemma", "pos", "form"),
    [
        ("information", "NOUN", Form.S),
        ("child", "NOUN", Form.S),
        ("take", "VERB", Form.PAST),
        ("show", "VERB", Form.PAST),
        ("cost", "VERB", Form.PAST),
        ("broadcast", "VERB", Form.PAST),
        ("beautiful", "ADJ", Form.COMPARATIVE),
    ],
)
def test_no_form_is_made_up_and_no_past_differs_from_its_participle(lemma, pos, form):
    assert inflect(lemma, pos, form) is None


@pytest.mark.parametrize("word", ["was", "took", "withdrawn"])
def test_an_irregular_past_is_a_past(word):
    lemma = {"was": "be", "took": "take", "withdrawn": "withdraw"}[word]
    assert form_of(word, lemma, "VERB") is Form.PAST


def test_any_form_of_a_verb_reads_back_as_that_form():
    forms = (Form.S, Form.PAST, Form.ING)
    made = [(v, f, word) for v in verbs(1, 300) for f in forms if (word := inflect(v, "VERB", f))]
    assert len(made) > 300
    assert [word for verb, form, word in made if form_of(word, verb, "VERB") is not form] == []


@pytest.mark.parametrize(
    "pair",
    ["decide decision", "lawful unlawful", "colour color", "licence license", "rain rainfall",
     "analyse analyze", "happy happiness", "hair hairy", "fighter firefighter"],
)  # fmt: skip
def test_derivatives_and_spellings_are_one_family(pair):
    assert are_one_family(*pair.split())
    assert are_one_family(*reversed(pair.split()))


@pytest.mark.parametrize("pair", ["purchase buy", "reiterate repeat", "conceal contain"])
def test_other_words_are_not(pair):
    assert not are_one_family(*pair.split())


@pytest.mark.parametrize("pair", ["buy purchase", "huge gigantic", "dog poodle", "violin cello"])
def test_synonyms_kinds_and_sisters_are_near(pair):
    assert are_near(*pair.split())
    assert are_near(*reversed(pair.split()))


def test_unrelated_words_are_not_near():
    assert not are_near("drought", "violin")


def test_a_verb_is_near_every_synonym_of_every_sense():
    pairs = [(v, w) for v in verbs(2, 40) for each in meanings(v, "VERB") for w in each.words]
    assert len(pairs) > 100
    assert [pair for pair in pairs if not are_near(pair[0], pair[1].lower())] == []
