"""Find the things to click in normalised text. Each pattern runs in linear time."""

from collections.abc import Iterator

import regex

from predictors.text.abbreviations import LEADING, NUMBERING, TRAILING
from predictors.text.cleaning import EMOJI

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
    """The start and end of each token. Every character but white space is in exactly one."""
    return (match.span() for match in _TOKEN.finditer(text))
