import random
import re
from collections import Counter
from dataclasses import replace

import pytest

from predictors.lexicon.frequency import zipf
from predictors.lexicon.morphology import are_one_family
from predictors.text import analyse
from predictors.wordnet import network
from readassist.annotations.synonyms import easier_synonyms, sense_name, table
from readassist.dictionary.define import entries_for
from readassist.dictionary.entries import Explanation
from readassist.dictionary.explain import explain
from readassist.dictionary.offence import has_rude_word, is_offensive
from readassist.dictionary.sources import written_rows
from tests.dictionary.fixtures import load_words

pytestmark = pytest.mark.django_db


def explained(text, word):
    load_words(text)
    document = analyse(text)
    place = [token.text for token in document.tokens].index(word)
    return explain(document, place, place + 1)


def in_sense(word, definition):
    first, *others = word.entries
    senses = sorted(first.senses, key=lambda sense: definition not in sense.definition)
    assert definition in senses[0].definition
    return replace(word, entries=(replace(first, senses=tuple(senses)), *others))


@pytest.mark.parametrize(
    ("text", "word", "easier"),
    [
        ("They purchased a house.", "purchased", ["buy"]),
        ("She reiterated her plan.", "reiterated", ["repeat"]),
        ("It was a lousy deal.", "lousy", ["bad"]),
        ("They met at midday.", "midday", ["noon"]),
        ("They must curb spending.", "curb", ["limit", "control"]),
        ("It is a vibrant city.", "vibrant", ["full of life"]),
        ("They will sue the firm.", "sue", ["take to court"]),
        ("They will call off the match.", "call", ["cancel"]),
        ("He will step down today.", "step", ["leave"]),
    ],
)
def test_a_hard_word_gets_commoner_ones(text, word, easier):
    assert easier_synonyms(explained(text, word)) == easier


def test_the_sense_of_the_sentence_decides():
    word = explained("They were anxious.", "anxious")
    senses = [in_sense(word, "fraught with"), in_sense(word, "eagerly desirous")]
    assert list(map(easier_synonyms, senses)) == [["worried"], []]


@pytest.mark.parametrize(
    ("text", "word", "synonym"),
    [
        ("The island has scanty resources.", "scanty", "spare"),
        ("He was airlifted to hospital.", "airlifted", "lift"),
        ("She has a licence.", "licence", "license"),
        ("It was a cheery room.", "cheery", "gay"),
    ],
)
def test_no_rare_sense_spelling_or_touchy_word_is_offered(text, word, synonym):
    word = explained(text, word)
    assert synonym in word.entries[0].senses[0].synonyms
    assert synonym not in easier_synonyms(word)


def test_a_phrasal_verb_is_replaced_whole_and_a_fixed_term_not_at_all():
    phrasal = explained("The firm will turn down the offer.", "turn")
    assert easier_synonyms(phrasal) == ["refuse", "reject"]
    words = [
        explained(text, "assault") for text in ("It was an assault.", "An assault rifle fell.")
    ]
    assert list(map(easier_synonyms, words)) == [["attack"], []]


def test_it_takes_no_query_and_answers_for_any_token(django_assert_num_queries):
    text = "At midday Zork said that they must curb it."
    words = [explained(text, word) for word in ("midday", "Zork", "that", "curb", ".")]
    with django_assert_num_queries(0):
        assert [easier_synonyms(each, most=1) for each in words] == [
            ["noon"],
            [],
            [],
            ["limit"],
            [],
        ]


def test_each_row_names_one_polite_sense_of_its_word():
    written = Counter(
        (row.text, sense_name(sense)) for row in written_rows() for sense in row.entry().senses
    )
    assert len(table()) > 10_000
    for headword, name in table():
        if (headword, name) in written:
            assert written[headword, name] == 1, (headword, name)
        else:
            synset = network.synset(name)
            assert headword in synset.words
            assert not is_offensive(headword, synset)


def test_each_row_offers_commoner_words_and_never_just_a_relative():
    for (headword, _), offers in table().items():
        # The frequency of a phrasal verb is only a guess from its words.
        least = 3.0 if " " in headword else max(3.0, zipf(headword) + 0.3)
        for offer in offers:
            words = re.split("[ -]", offer)
            assert len(words) <= 4
            assert min(map(zipf, words)) >= least, (headword, offer)
            assert not has_rude_word(offer)
            # `make worse` explains `worsen`, but `worse` could not replace it.
            assert headword not in words
            assert len(words) > 1 or not are_one_family(offer, headword), (headword, offer)


def test_whichever_sense_comes_first_gets_its_own_row_and_no_other():
    chance = random.Random(5)
    verbs = chance.sample(sorted({word for word, name in table() if name.endswith("-v")}), 60)
    load_words(" ".join(verbs))
    answers = []
    for verb in verbs:
        entry = entries_for(verb, "VERB")[0]
        senses = tuple(chance.sample(entry.senses, len(entry.senses)))
        word = Explanation(verb, verb, "VERB", entries=(replace(entry, senses=senses),))
        answers.append(easier_synonyms(word, most=2))
        assert answers[-1] == list(table().get((verb, sense_name(senses[0])), ()))[:2]
    assert 20 < sum(map(bool, answers)) < 60
