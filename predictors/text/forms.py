"""The spelling that the tagger reads, whichever way a token was typed or pre-tokenised."""

import regex

from predictors.text.cleaning import clean_characters

_TREEBANK_BRACKETS = {
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
}  # fmt: skip
_TYPOGRAPHY = str.maketrans("’ʼ‐‑", "''--")
_CONTRACTION = regex.compile(r"(?i)(.+?)(n't|'s|'re|'ve|'ll|'d|'m)(?:'ve)?|(can)(not)")


def plain_form(word: str) -> str:
    if not (word.isascii() and word.isalnum()):
        word = clean_characters(word).strip()
    if word == "’":  # Unlike a straight quote, it is known to close.
        return word
    return _TREEBANK_BRACKETS.get(word.upper(), word).translate(_TYPOGRAPHY)


def pieces(form: str) -> tuple[str, ...]:
    """A contraction as the two words that the tagger knows; any other word alone."""
    match = _CONTRACTION.fullmatch(form)
    return tuple(filter(None, match.groups())) if match else (form,)
