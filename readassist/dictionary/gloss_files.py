"""Glosses by WordNet 3.0 synset, in the tab files of the Open Multilingual Wordnet."""

import hashlib
import re
from http.client import HTTPException
from typing import NamedTuple
from urllib.request import urlopen

from django.conf import settings

from predictors.corpora.tabs import unquoted
from predictors.errors import InputError

# By the code of a first language: its file, and that file's SHA-256.
PINNED = {
    "ar": ("wn-wikt-arb.tab", "39a716cac040e7e8431df951576ee2d64a3ce4a558c761550a31b647a022cc2d"),
    "es": ("wn-wikt-spa.tab", "d8c26d7c7f2e1666af5db8b04d7400e53d04b3fae42462d325b6c128a51ec8c4"),
    "zh": ("wn-wikt-cmn.tab", "a850d11dd39d24a972797fcbdedecd737485b74d8b4e0665008a80916520f6d0"),
}
MOST_BYTES = 50_000_000

_MOST_WORDS, _LONGEST_WORD = 4, 80
_SYNSET = re.compile(r"(\d{8})-([nvasr])")
_LAYOUT = (
    "A line needs a synset such as 02084071-n, a kind such as spa:lemma, and a word, with tabs."
)


class GlossFile(NamedTuple):
    """`code` is the language that its lines name, if any does."""

    credit: str
    code: str
    words: dict[str, list[str]]


def download(language: str) -> str:
    if language not in PINNED or not settings.GLOSSES_URL:
        cause = "Downloads are off" if language in PINNED else "No download is pinned for it"
        raise InputError(f"{cause}. Give a file: `readassist add_glosses {language} FILE`.")
    name, checksum = PINNED[language]
    address = f"{settings.GLOSSES_URL.rstrip('/')}/{name}"
    try:
        with urlopen(address, timeout=20) as response:
            content: bytes = response.read(MOST_BYTES)
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(
            f"Cannot download {address} ({getattr(error, 'reason', error)}). Fetch it elsewhere, "
            f"and run `readassist add_glosses {language} FILE`."
        ) from None
    if hashlib.sha256(content).hexdigest() != checksum:
        raise InputError(f"{address} does not match its checksum, so it was not used.")
    return content.decode()


def parse(text: str, name: str) -> GlossFile:
    """The header has the source's name, a language, an address and the licence."""
    credit, code, words = name, "", dict[str, list[str]]()
    for number, line in enumerate(text.split("\n"), start=1):
        if "\0" in line:
            raise InputError(f"{name}, line {number} is not text. Save the file as UTF-8.")
        first, *rest = (unquoted(cell.strip()) for cell in line.strip().split("\t"))
        if synset := _SYNSET.fullmatch(first.lower()):
            if len(rest) < 2 or rest[1].count('"') == 1 or "\x1b" in line:
                raise InputError(f"{name}, line {number}: {_LAYOUT}")
            prefix, _, kind = rest[0].lower().rpartition(":")
            known = words.setdefault(f"{synset[1]}-{synset[2].replace('s', 'a')}", [])
            word, code = " ".join(rest[1].replace("_", " ").split()), code or prefix
            if kind == "lemma" and word not in known and 0 < len(word) <= _LONGEST_WORD:
                known += [word][: _MOST_WORDS - len(known)]
        elif first.startswith("#") and len(rest) >= 3 and credit == name:
            credit = f"{first.lstrip('# ')}, {rest[2]}"
        elif first and not first.startswith("#") and (words or "lemma" in line.lower()):
            raise InputError(f"{name}, line {number}: {_LAYOUT}")
    if not any(words.values()):
        raise InputError(f"{name} has no glosses. {_LAYOUT}")
    return GlossFile(credit[:200], code, {synset: each for synset, each in words.items() if each})
