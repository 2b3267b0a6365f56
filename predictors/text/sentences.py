"""Find where sentences start in a paragraph of tokens."""

from collections.abc import Iterator, Sequence

from predictors.text.abbreviations import LEADING, is_abbreviation, words

_CLOSERS = words("” ’ '' ) ] } »")
_STRAIGHT_QUOTES = words("\" '")
_OPENERS = words("“ ‘ `` ` ( [ «") | _STRAIGHT_QUOTES
# After "U.S." a capital is no evidence ("U.S. Navy"), unless the word is never part of a name.
_SENTENCE_OPENERS = words("""
    A An The This That These Those There It He She They We I You His Her Its Their Our My
    But And Or So Yet However Meanwhile Although Though While When If As Because Since Then
    In On At By For From With After Before During According Despite Some Many Most Both Other
    What Who Why How Where It's He's She's They're We're I'm That's There's
""")


def sentence_slices(forms: Sequence[str]) -> Iterator[slice]:
    start = index = 0
    quoted: set[str] = set()
    while index < len(forms):
        last = forms[index]
        quoted ^= {last} & _STRAIGHT_QUOTES
        index += 1
        if not last.endswith((".", "!", "?", "…")):
            continue
        while index < len(forms) and (forms[index] in _CLOSERS or forms[index] in quoted):
            quoted.discard(forms[index])
            index += 1
        following = next((form for form in forms[index : index + 3] if form not in _OPENERS), "")
        is_list_number = index - start == 2 and forms[start].isdigit()
        if _ends_sentence(last, following) and not is_list_number:
            yield slice(start, index)
            start = index
    if start < len(forms):
        yield slice(start, len(forms))


def _ends_sentence(last: str, following: str) -> bool:
    if last == ".":
        return following[:1].isalnum() or following in {"$", "£", "€", "#", "@"}
    if not last.strip(".!?…"):
        return following[:1].isupper()
    return is_abbreviation(last) and last[:-1] not in LEADING and following in _SENTENCE_OPENERS
