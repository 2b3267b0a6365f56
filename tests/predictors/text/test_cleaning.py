import pytest

from predictors.text import analyse, normalise

WRAPPED = (
    "The council met on Monday to discuss the plan that\n"
    "would close the old bridge over the river to cars\n"
    "and lorries."
)
UNWRAPPED = WRAPPED.replace("\n", " ")
LONG = "A sentence of a paragraph that was never wrapped." + " It goes on." * 12


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\u2028"])
def test_wrapped_paragraphs_are_unwrapped(newline):
    raw = f"{WRAPPED}\n \t\n\n{WRAPPED}\n".replace("\n", newline)
    assert normalise(raw) == f"{UNWRAPPED}\n\n{UNWRAPPED}"


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("Title\nIt ended.\nThen rain", "Title\n\nIt ended.\n\nThen rain"),
        (f"Title\n\n{LONG}\n{LONG}", f"Title\n\n{LONG}\n\n{LONG}"),
        (WRAPPED, UNWRAPPED),
        (f"{WRAPPED}\n{WRAPPED}", f"{UNWRAPPED}\n\n{UNWRAPPED}"),
        ("One\u2029Two", "One\n\nTwo"),
    ],
)
def test_paragraphs_are_found_without_blank_lines(raw, expected):
    assert normalise(raw) == expected


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        (" a \t b\xa0c\u2009d ", "a b c d"),
        ("a\0b\x1bc\ud800d\u202ee\ufe0f", "abcde"),
        ("e\u200b\u0301", "é"),
        ("\x1b[1;31mred\x1b[0m", "red"),
        ("govern\xad\nment", "government"),
        ("A well-\nknown one.\n\nYes.", "A well-known one.\n\nYes."),
        ("“It’s ½ m², œuvre”", "“It’s ½ m², œuvre”"),
        ("\n \u200b\n", ""),
    ],
)
def test_characters(raw, expected):
    assert normalise(raw) == expected


@pytest.mark.parametrize(
    "emoji",
    [
        "👨\u200d👩\u200d👧",
        "👩🏽\u200d🚀",
        "🏳\ufe0f\u200d🌈",
        "🤷\u200d♀\ufe0f",
        "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
    ],
)
def test_a_joined_emoji_stays_one_symbol(emoji):
    tokens = analyse(f"Wel\u200dcome\u200d{emoji}\u200d!").tokens
    assert [token.text for token in tokens] == ["Welcome", emoji, "!"]
    assert tokens[1].pos == "SYM"
