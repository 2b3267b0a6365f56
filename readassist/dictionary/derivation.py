"""Entries for words that the dictionary lacks, but has in another spelling or without an affix."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from readassist.dictionary.entries import Entry, Sense
from readassist.dictionary.rows import Found
from readassist.dictionary.spelling import fold, stems
from readassist.dictionary.words import Word, ordinary_rows

# British and American, each either way round.
_SPELLINGS = (("is(?=e|ing|ation)", "iz"), ("iz(?=e|ing|ation)", "is"), ("ys(?=e|ing)", "yz"),
              ("our", "or"), ("tre", "ter"), ("ll(?=ed|ing|er|ous)", "l"), ("ogue", "og"),
              ("[ao]e(?=[^aeiou].)", "e"), ("ence", "ense"))  # fmt: skip
# With less, `wheter` would come from `whet` and `untill` from `till`.
_SHORTEST_BASE = 5
# These begin many words that are not made with them, such as `comedic`.
_ONLY_WITH_HYPHEN = frozenset({"co", "ex", "over", "post", "under"})
_ANY = ("VERB", "ADJ", "NOUN")
# Each affix: what it adds to the meaning, and what its base may be.
_PREFIXES = {
    "anti": ("against", ("NOUN", "ADJ")),
    "co": ("together, or one of several", ("NOUN", "VERB")),
    "ex": ("former", ("NOUN",)),
    "mis": ("wrongly", ("VERB",)),
    "multi": ("with many", ("NOUN", "ADJ")),
    "non": ("not", ("ADJ", "NOUN")),
    "over": ("too much", _ANY),
    "post": ("after", ("NOUN", "ADJ")),
    "pre": ("before", ("NOUN", "ADJ", "VERB")),
    "re": ("again", ("VERB", "NOUN")),
    "semi": ("half or partly", ("ADJ", "NOUN")),
    "under": ("too little", _ANY),
    "un": ("not, or the opposite", ("ADJ", "VERB", "ADV")),
}
# A suffix also gives a part of speech.
_SUFFIXES = {
    "able": ("that someone can do this to", "VERB", "ADJ"),
    "er": ("someone or something that does this", "VERB", "NOUN"),
    "ish": ("a little", "ADJ", "ADJ"),
    "less": ("without", "NOUN", "ADJ"),
    "like": ("like", "NOUN", "ADJ"),
    "ly": ("in this way", "ADJ", "ADV"),
    "ness": ("the state of being", "ADJ", "NOUN"),
}


class _Guess(NamedTuple):
    """`pos` is the derived word's, and `meaning` is empty for another spelling."""

    base: Word
    meaning: str = ""
    pos: str = ""


def derived_entries(word: Word) -> tuple[Entry, ...]:
    """Explain a word by its parts. It takes a query, so ask only when the word has no entry."""
    guesses = list(_guesses(word))
    if not guesses:
        return ()
    found = Found(spelling for guess in guesses for spelling in guess.base.spellings())
    for base, meaning, pos in guesses:
        rows = ordinary_rows(base, found)
        if rows and not meaning:
            return tuple(row.entry() for row in rows)
        if fitting := [row for row in rows if row.pos == base.pos]:
            entry = fitting[0].entry()
            own = entry.senses[0]
            text = f"probably: {meaning} ({entry.headword}: {own.definition})"
            sense = Sense(text, (), (), is_offensive=own.is_offensive)
            return (replace(entry, headword=word.text.lower(), pos=pos, senses=(sense,), ipa=""),)
    return ()


def _guesses(word: Word) -> Iterator[_Guess]:
    text = fold(word.text)
    if not text.replace(" ", "").isalpha():
        return
    for pattern, other in _SPELLINGS:
        if (respelt := re.sub(f"(?<=..){pattern}", other, text)) != text:
            yield _Guess(Word(respelt, respelt, word.pos))
    for form in (text, *(stem for stem, pos in stems(text) if pos == "NOUN")):
        for suffix, (meaning, base_pos, pos) in _SUFFIXES.items():
            stem = form.removesuffix(suffix).strip()
            if form.endswith(suffix) and len(stem) >= _SHORTEST_BASE:
                yield from (_Guess(Word(b, b, base_pos), meaning, pos) for b in _respelt(stem))
    for prefix, (meaning, tags) in _PREFIXES.items():
        base = text.removeprefix(prefix).strip()
        could_be_solid = len(base) >= _SHORTEST_BASE and prefix not in _ONLY_WITH_HYPHEN
        if text.startswith(prefix if could_be_solid else f"{prefix} "):
            for tag in tags if word.pos not in tags else (word.pos, *tags):
                yield _Guess(Word(base, base, tag), meaning, word.pos if word.pos in _ANY else tag)


def _respelt(stem: str) -> list[str]:
    """Undo what a suffix does to spelling: decri-er, shar-able, blogg-er."""
    if stem.endswith("i"):
        return [stem[:-1] + "y"]
    return [stem, stem + "e", *([stem[:-1]] if stem[-1] == stem[-2] else [])]
