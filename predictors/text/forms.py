"""The spelling that the tagger reads, whichever way a token was typed or pre-tokenised."""

import regex

from predictors.text.cleaning import clean_characters
from predictors.text.tokeniser import is_address

_TREEBANK_BRACKETS = {
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
}  # fmt: skip
_TYPOGRAPHY = str.maketrans("’ʼ‐‑", "''--")
_OTHER_SCRIPT = regex.compile(r"(?:(?!\p{Latin})\p{L}\p{M}*)++$")
_CONTRACTION = regex.compile(r"(?i)(.+?)(n't|'s|'re|'ve|'ll|'d|'m)(?:'ve)?|(can)(not)")


def plain_form(word: str) -> str:
    if not (word.isascii() and word.isalnum()):
        word = clean_characters(word).strip()
    if word == "’":  # Unlike a straight quote, it is known to close.
        return word
    return _TREEBANK_BRACKETS.get(word.upper(), word).translate(_TYPOGRAPHY)


def is_opaque(form: str) -> bool:
    """Whether there is no English to look for: an address, or a word in another script."""
    return is_address(form) or bool(_OTHER_SCRIPT.match(form))


def pieces(form: str) -> tuple[str, ...]:
    """A contraction as the two words that the tagger knows; any other word alone."""
    match = _CONTRACTION.fullmatch(form)
    if not match:
        return (form,)
    head, clitic = filter(None, match.groups())
    return head, clitic.lower()
