"""Split normalised text into tokens and sentences, and give each token its plain spelling.

Each pattern runs in linear time.
"""

from collections.abc import Iterator, Sequence

import regex

from predictors.text.cleaning import EMOJI, clean_characters

_INITIALS = regex.compile(r"(?:\p{L}\.){2,}|\p{Lu}\.")
_ADDRESS = r"""
    (?i:https?://|ftp://|www\.)
        (?: [^\s<>"“”‘’()\[\].,;:!?'—…]++ | \([^\s()]{0,200}\) | [.,;:!?']++(?=[\w/\#%=&~+-]) )++
  | \w[\w.+-]{0,63}+ @ [\w-]{1,63}+ (?:\.[\w-]{1,63}+){1,8}
  | (?:[\w-]{1,63}+\.){1,4} (?:com|org|net|gov|edu|int|io|co\.uk) (?:\.[a-z]{2})? (?!\w)
        (?:/[\w/%=&?\#~+-]*+(?:\.[\w/%=&?\#~+-]++)*+)?
"""
_WHOLE_ADDRESS = regex.compile(_ADDRESS, regex.VERBOSE)
# Prefixes that are no words alone, or other words, keep their hyphen.
_PREFIX = """(?i:
    anti|bi|co|counter|cross|cyber|de|e|eco|ex|extra|hyper|inter|intra|macro|micro|mid|mini|mis|multi
  | neo|non|pan|post|pre|pro|pseudo|quasi|re|semi|sub|super|trans|tri|ultra|un|vice|x|t|u|al|wi
)[-‐‑]"""
# After these, 's is "is", "has" or "us". After other words it is usually possessive.
_CONTRACTS_IS = "(?!(?:WHO|IT)['’]s)(?i:it|he|she|that|there|here|what|who|where|when|why|how|let)"
_LETTER = r"[\p{L}\p{N}\p{M}]"
_TREEBANK_BRACKETS = {
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
}  # fmt: skip
_TYPOGRAPHY = str.maketrans("’ʼ‐‑", "''--")
_OTHER_SCRIPT = regex.compile(r"(?:(?!\p{Latin})\p{L}\p{M}*)++$")
_CONTRACTION = regex.compile(r"(?i)(.+?)(n't|'s|'re|'ve|'ll|'d|'m)(?:'ve)?|(can)(not)")


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These lead into a name or an example, so a sentence never ends with one.
LEADING = words("""
    Mr Mrs Ms Mx Messrs Dr Drs Prof Rev Fr Hon Pres Gov Sen Sens Rep Reps Gen Lt Col Maj Capt Cmdr
    Adm Brig Sgt Cpl Pvt Det Insp Supt Mt Ft v vs cf viz e.g i.e approx
""")
# These may also end a sentence.
TRAILING = words("""
    Jr Sr St Inc Ltd Co Corp Bros Dept Univ Assn Ave Blvd Rd Ph.D etc al
    Jan Feb Apr Jun Jul Aug Sep Sept Oct Nov Dec Calif Fla
""")
# These are ordinary words too, and abbreviations only before a number.
NUMBERING = words("No Nos no Mar Art Fig fig Vol vol Ch ch Sec p pp c ca")


def is_abbreviation(word: str) -> bool:
    """Tell whether a word that ends in a full stop is an abbreviation in any context."""
    return word[:-1] in LEADING or word[:-1] in TRAILING or bool(_INITIALS.fullmatch(word))


_TOKEN = regex.compile(
    rf"""
    {_ADDRESS}
  | (?:\L<abbreviations>)\.(?!\.\.) | (?:\L<numbering>)\.(?=\ ?\d)
  | (?:\p{{L}}\.){{2,8}}(?!\p{{Ll}}) | (?:\p{{Lu}}\.){{1,8}}\p{{Lu}}(?!{_LETTER})
  | (?!I\.\ (?!\p{{Lu}}\.))\p{{Lu}}\.(?=\ \p{{L}})
  | \p{{Lu}}{{1,3}}&\p{{Lu}}{{1,3}}s?(?!{_LETTER})
  | {_CONTRACTS_IS}['’][sS](?!{_LETTER})
  | (?<=[\p{{L}}\p{{N}}.])['’][sS](?!{_LETTER})
  | \p{{Lu}}{{1,8}}-\d{{1,3}}(?![.,:]?{_LETTER})
  | (?<!\S)\.\d++ | \p{{Lu}}{{1,2}}\$
  | ['’]\d0s(?!{_LETTER})
  | \d++(?:[.,:]\d++)*+(?=(?:[ap]\.?m|km|kg|cm|mm|mph|ft|bn)(?!{_LETTER}))
  | (?:{_PREFIX})?{_LETTER}++
        (?: (?<=\d)[.,:]\d{_LETTER}*+
          | \.\p{{Ll}}{_LETTER}*+
          | ['’](?![sS](?!{_LETTER}))\p{{L}}{_LETTER}*+ )*+
  | \.{{2,}} | -{{2,}} | [!?]++ | `` | ''
  | (?=\S)\p{{RI}}{{2}} | (?:{EMOJI}|\S)[\p{{M}}\p{{Emoji_Modifier}}]*+
    """,
    regex.VERBOSE,
    abbreviations=sorted(LEADING | TRAILING),
    numbering=sorted(NUMBERING),
)


def is_address(token: str) -> bool:
    return ("." in token or "/" in token) and bool(_WHOLE_ADDRESS.fullmatch(token))


def token_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield each token's start and end. Every character but white space is in exactly one."""
    return (match.span() for match in _TOKEN.finditer(text))


def plain_form(word: str) -> str:
    if not (word.isascii() and word.isalnum()):
        word = clean_characters(word).strip()
    if word == "’":  # Unlike a straight quote, it is known to close.
        return word
    return _TREEBANK_BRACKETS.get(word.upper(), word).translate(_TYPOGRAPHY)


def is_opaque(form: str) -> bool:
    """Tell whether there is no English to look for: an address, or a word in another script."""
    return is_address(form) or bool(_OTHER_SCRIPT.match(form))


def pieces(form: str) -> tuple[str, ...]:
    """Split a contraction into the two words that the tagger knows; leave any other whole."""
    match = _CONTRACTION.fullmatch(form)
    if not match:
        return (form,)
    head, clitic = filter(None, match.groups())
    return head, clitic.lower()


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
