"""Words that other readers get wrong."""

import pytest

from predictors.text import analyse


def texts(raw):
    return [token.text for token in analyse(raw).tokens]


def find(raw, text):
    return next(token for token in analyse(raw).tokens if token.text == text)


@pytest.mark.parametrize(("opening", "mark"), [("'", "'"), ("‘", "’")])
def test_contractions_are_whole_and_quotes_are_not_part_of_them(opening, mark):
    raw = f"{opening}It{mark}s six o{mark}clock,{mark} she said."
    assert texts(raw) == [
        opening, f"It{mark}s", "six", f"o{mark}clock", ",", mark, "she", "said", ".",
    ]  # fmt: skip
    assert find(raw, f"It{mark}s").lemma == "it"
    assert find(raw, f"o{mark}clock").lemma == "o'clock"


def test_a_negative_contraction_is_one_token_with_the_lemma_of_its_verb():
    token = find("He couldn’t come.", "couldn’t")
    assert (token.lemma, token.pos) == ("could", "AUX")


@pytest.mark.parametrize("invisible", ["\xad", "\u200b", "\u2060", "\u200f"])
def test_an_invisible_character_does_not_split_a_word(invisible):
    assert texts(f"govern{invisible}ment") == ["government"]


def test_a_ligature_is_spelled_out():
    assert texts("the ﬁnal") == ["the", "final"]


def test_a_byte_order_mark_is_gone():
    assert analyse("\ufeffRain fell.").text == "Rain fell."


def test_abbreviations_do_not_end_the_sentence():
    tokens = analyse("Dr. Rao left the U.S. on Monday.").tokens
    assert [t.text for t in tokens] == ["Dr.", "Rao", "left", "the", "U.S.", "on", "Monday", "."]
    assert {token.sentence for token in tokens} == {0}


def test_an_address_is_one_token_and_no_content_word():
    raw = "See https://example.org/a.b?x=1 now."
    assert texts(raw) == ["See", "https://example.org/a.b?x=1", "now", "."]
    assert not analyse(raw).tokens[1].content


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("and/or", ["and", "/", "or"]),
        ("well-known", ["well", "-", "known"]),
        ("R&D", ["R&D"]),
        ("cafe\u0301", ["café"]),
    ],
)
def test_a_compound_is_whole_or_in_real_parts(raw, expected):
    assert texts(raw) == expected


def test_the_country_and_the_pronoun_differ():
    country, pronoun = find("The US told us.", "US"), find("The US told us.", "us")
    assert (country.lemma, country.pos) == ("US", "PROPN")
    assert (pronoun.lemma, pronoun.pos) == ("we", "PRON")


@pytest.mark.parametrize(
    ("raw", "form"),
    [
        ("They are exporting oil.", "exporting"),
        ("Exporting is hard.", "Exporting"),
        ("She exports oil.", "exports"),
        ("They exported oil.", "exported"),
    ],
)
def test_forms_of_a_verb_share_a_lemma(raw, form):
    token = find(raw, form)
    assert (token.lemma, token.pos) == ("export", "VERB")


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("They called the strike off.", "they call the strike off ."),
        ("The interest rate fell.", "the interest rate fall ."),
        ("take part of it", "take part of it"),
    ],
)
def test_the_words_of_a_phrase_stay_apart_with_their_lemmas(raw, expected):
    assert [token.lemma for token in analyse(raw).tokens] == expected.split()


def test_offsets_show_that_punctuation_touches_its_word():
    opening, word, comma, closing = analyse('"Stop,"').tokens
    assert (opening.end, word.end, comma.end) == (word.start, comma.start, closing.start)
