import random
from itertools import combinations

import pytest

from predictors.lexicon import frequency
from predictors.lexicon.morphology import are_one_family
from predictors.lexicon.semantics import is_foreign_to
from predictors.lexicon.word_forms import Form
from predictors.text import Span, analyse
from predictors.wordnet.inflection import base_forms, is_lemma
from predictors.wordnet.network import meanings
from readassist.annotations.distractors import distractors, option, stock
from readassist.dictionary.pronunciation import ipa

NEWS = (
    "Officials reluctantly abolished the controversial tariff after an enormous protest. "
    "Farmers blamed a severe drought for dwindling harvests, and demanded larger subsidies. "
    "The committee acknowledges that it must swiftly allocate scarce resources to an orchard. "
    "Engineers are inspecting the fragile bridges, which a violent storm had weakened."
)


def gap(text, word):
    document = analyse(text)
    place = [token.text for token in document.tokens].index(word)
    return Span(document, place, place + 1)


@pytest.mark.parametrize(
    ("word", "pos", "ending"),
    [
        ("subsidies", "NOUN", "s"),
        ("abolished", "VERB", "ed"),
        ("acknowledges", "VERB", "s"),
        ("inspecting", "VERB", "ing"),
        ("larger", "ADJ", "er"),
    ],
)
def test_options_are_inflected_like_the_answer(word, pos, ending):
    options = distractors(gap(NEWS, word))
    assert len(options) == 3
    assert all(each.endswith(ending) and base_forms(each, pos) for each in options)


def test_options_are_about_as_frequent_as_the_answer():
    for word in ("drought", "committee", "fragile", "allocate"):
        options = distractors(gap(NEWS, word))
        assert len(options) == 3
        assert all(abs(frequency.zipf(each) - frequency.zipf(word)) < 0.5 for each in options)


@pytest.mark.parametrize(
    ("text", "word", "vowel"),
    [
        ("They planted an orchard.", "orchard", True),
        ("It was an “honest” answer.", "honest", True),
        ("They joined a union.", "union", False),
    ],
)
def test_options_agree_with_the_article(text, word, vowel):
    sounds = [ipa(each, "").lstrip("ˈˌ")[0] for each in distractors(gap(text, word), count=20)]
    assert [sound in "aeiouæɑɔəɚɛɪʊʌ" for sound in sounds] == [vowel] * 20


def test_an_adjective_is_offered_only_before_a_kind_of_noun_that_it_is_not_seen_with():
    assert is_foreign_to("muddy", "theory")
    assert not is_foreign_to("muddy", "road")
    options = distractors(gap("They read the preliminary police reports.", "preliminary"), 20)
    assert [is_foreign_to(each, "report") for each in options] == [True] * 20


def test_options_take_the_capital_of_the_answer():
    assert [each.istitle() for each in distractors(gap(NEWS, "Farmers"))] == [True] * 3


def test_a_verb_that_is_its_own_past_goes_by_its_helper():
    base = distractors(gap("The fire will not spread to the town.", "spread"))
    past = distractors(gap("The fire has quickly spread to the town.", "spread"))
    assert [is_lemma(each, "VERB") for each in base] == [True] * 3
    assert [each.endswith("ed") for each in past] == [True] * 3
    assert distractors(gap("The fires spread to the town.", "spread")) == []


def test_avoided_lemmas_give_way_to_others():
    span = gap(NEWS, "subsidies")
    first = distractors(span)
    second = distractors(span, avoid=[base_forms(each, "NOUN")[0].upper() for each in first])
    assert len(second) == 3
    assert not set(first) & set(second)
    assert distractors(span) == first


def test_no_word_of_the_sentence_is_an_option():
    every = distractors(gap("It was larger.", "larger"), count=100)
    text = f"It was larger and {' and '.join(every[:5])}."
    assert len(every) > 5
    assert set(every[:5]).isdisjoint(distractors(gap(text, "larger"), count=100))


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("They flew to Kenya.", "Kenya"),
        ("They flew to the coast.", "the"),
        ("The aircraft landed.", "aircraft"),
        ("She subsequently left.", "subsequently"),
        ("[W]e must go.", "e"),
        ("He bought a zorbulator.", "zorbulator"),
        ("It is a semi-automatic car.", "semi-automatic"),
    ],
)
def test_a_gap_that_cannot_be_fair_gets_no_options(text, word):
    assert distractors(gap(text, word)) == []


def test_a_gap_of_two_words_is_refused():
    with pytest.raises(ValueError, match="one word"):
        distractors(Span(analyse(NEWS), 0, 2))


@pytest.mark.parametrize(
    "word",
    [
        "bitch",
        "cock",
        "rape",
        "murder",
        "pistol",
        "condom",
        "erection",
        "whiskey",
        "slave",
        "breast",
    ],
)
def test_nothing_rude_sexual_or_violent_is_an_option(word):
    assert word in stock("NOUN")
    assert option(word, "NOUN", Form.BASE) is None


@pytest.mark.parametrize("word", ["murphy", "japan", "make", "green"])
def test_names_and_words_of_another_kind_are_no_nouns(word):
    assert option(word, "NOUN", Form.BASE) is None
    assert option("ladder", "NOUN", Form.BASE) == "ladder"


def test_no_option_is_a_synonym_or_relative_of_the_answer_or_a_relative_of_another():
    document, chance = analyse(NEWS), random.Random(3)
    tags = {"NOUN", "VERB", "ADJ"}
    places = [place for place, token in enumerate(document.tokens) if token.pos in tags]
    for place in chance.sample(places, 20):
        answer, count = document.tokens[place], chance.randint(1, 12)
        options = [each.lower() for each in distractors(Span(document, place, place + 1), count)]
        assert len(set(options)) == count, answer
        lemmas = [(base_forms(each, answer.pos) or [each])[0] for each in options]
        own = meanings(answer.lemma, answer.pos)
        close = {each for synset in own for each in (synset.id, *synset.related)}
        assert not close & {each.id for lemma in lemmas for each in meanings(lemma, answer.pos)}
        assert not any(are_one_family(*pair) for pair in combinations([answer.lemma, *lemmas], 2))
