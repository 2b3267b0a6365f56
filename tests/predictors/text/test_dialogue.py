import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from predictors.text.dialogue import analyse_dialogue, is_dialogue, opens_with_turn
from predictors.text.document import SPEAKER

TALK = "Anna: Is it far?\nMr O’Neill: No, it is\nvery near.\nAnna: Good!\nMr O’Neill: Come on."
PROSE = "The vote was held on Monday, and the result came late in the night after a recount."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (TALK, True),
        (f"Directions\n\n{TALK}", True),
        ("A: Hi.\n\nB: Hello.\n\nA: Bye.", True),
        ("Name: Anna\nAge: Ten\nTown: Lagos\nPet: Cat", False),
        ("Note: One.\nNote: Two.\nNote: Three.", False),
        (f"Brexit: what next\n\n{PROSE}\n\nUpdate: none.\n\n{PROSE}\n\nUpdate: none.", False),
        ("", False),
    ],
)
def test_telling_a_dialogue(text, expected):
    assert is_dialogue(text) == expected


@pytest.mark.parametrize(
    "style",
    [
        "{name}: {speech}\r\n",
        "{name}: {speech} ",
        "{number}. {name}: {speech}\n",
        "• {name} : {speech}\n\n",
        "**{name}:** {speech}\n",
        "**{name}**: {speech}\n",
        "{name}：{speech}\n",
        "{name}:\n{speech}\n\n",
        "{name} – {speech}\n",
        "{name}\t{speech}\n",
    ],
)
@pytest.mark.parametrize("names", [("Anna", "Mr Lee"), ("anna", "tom"), ("ANNA (smiling)", "B")])
def test_turns_as_people_write_them(style, names):
    if names[0].islower() and style.endswith(" "):
        names = ("Anna", "Tom")  # Within a line, only a capital marks a name.
    speeches = ["Is it far?", "No, it opens at 10:30.", "Good!", "Come on."]
    turns = list(zip(names * 2, speeches, strict=True))
    text = "".join(
        style.format(number=number, name=name, speech=speech)
        for number, (name, speech) in enumerate(turns, start=1)
    )
    assert opens_with_turn(text)
    assert analyse_dialogue(text).text.split("\n\n") == [f"{a}: {b}" for a, b in turns]


def test_a_stage_direction_stands_alone():
    assert (
        "Good!\n\n(She runs.)\n\nMr" in analyse_dialogue(TALK.replace("!", "!\n(She runs.)")).text
    )


def test_a_headline_with_a_colon_is_no_turn():
    assert opens_with_turn(TALK)
    assert not opens_with_turn(f"Unit 3: Directions\n{TALK}")


def test_each_turn_is_a_paragraph_and_its_label_a_sentence():
    document = analyse_dialogue(TALK, "Unit 3: Directions")
    assert document.text.split("\n\n")[2] == "Mr O’Neill: No, it is very near."
    labels = [token for token in document.tokens if token.lemma == SPEAKER]
    assert [token.text for token in labels] == ["Anna:", "Mr", "O’Neill:"] * 2
    spoken = {token.sentence for token in document.tokens if token.is_word}
    assert spoken.isdisjoint(token.sentence for token in labels)


PIECES = [
    "Anna:",
    "B :",
    "Mr Lee:",
    "\n",
    "\n\n",
    " ",
    "Hello",
    "it rains.",
    ":",
    "?",
    "\u00ad",
    "\u0301",
    "😀",
]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.sampled_from(["", "Title"]))
def test_every_character_is_in_one_token_and_the_numbers_run_on(text, title):
    document = analyse_dialogue(text, title)
    tokens = document.tokens
    assert all(document.text[token.start : token.end] == token.text for token in tokens)
    assert "".join(token.text for token in tokens) == "".join(document.text.split())
    assert all(document.text.count("\n\n", 0, token.start) == token.paragraph for token in tokens)
    sentences = [token.sentence for token in tokens]
    assert sentences == sorted(sentences)
