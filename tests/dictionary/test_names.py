import pytest


@pytest.mark.parametrize(
    "text",
    [
        "Dr. [Rao] left on Monday.",
        "They met Mr [Bush] there.",
        "They met [Jackson] there.",
        "They met [Frank] Worsley there.",
        "They met Theresa [May] there.",
        "They met Tom Jordan. They say that [Jordan] left.",
        "They live in New [Zealand] now.",
        "They signed it at the [Centre] today.",
    ],
)
def test_a_doubtful_name_gets_no_entry(click, text):
    assert click(text).entries == ()


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("They live in [Kenya] now.", "East Africa"),
        ("They live in [Turkey] now.", "country"),
        ("They flew to [Jordan] today.", "Middle East"),
        ("It opened on Tuesday [May] 3.", "month"),
        ("It is a play by [Sophocles].", "tragedian"),
        ("Many [Kenyans] agreed.", "person from Kenya"),
        ("They joined [Nato] then.", "defend each other"),
        ("She is a [Polish] nurse.", "Poland"),
    ],
)
def test_a_sure_name_gets_its_sense(click, text, meaning):
    assert meaning in click(text).entries[0].senses[0].definition


def test_the_ordinary_word_behind_a_name_is_kept_apart(click):
    explanation = click("They signed the Antarctic [Treaty] then.")
    assert explanation.entries == ()
    assert explanation.ordinary[0].headword == "treaty"


def test_a_word_in_lower_case_gets_no_names(click):
    explanation = click("A bird sat in the [bush].")
    assert {entry.headword for entry in explanation.entries} == {"bush"}
    assert explanation.ordinary == ()
