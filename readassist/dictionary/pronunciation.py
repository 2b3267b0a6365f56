"""American pronunciations in IPA, from the lexicon of gruut (MIT licence)."""

import re
import sqlite3
from collections import defaultdict
from contextlib import closing
from functools import cache
from importlib.resources import files

_ROLES = {"NOUN": "gruut:NN", "VERB": "gruut:VB", "ADJ": "gruut:JJ", "ADV": "gruut:RB"}
_LONGEST_SPELT = 3
# The lexicon has no capitals, and gives these the sound of the name.
_NOT_THE_NAME = {"polish": "ˈpɑlɪʃ"}
_STRESSES = "ˈˌ"
_VOWELS = frozenset("aeiouæɑɔəɚɛɪʊʌ")
# The pairs and triples of consonants that can begin a syllable.
_CLUSTER = re.compile("[pbkɡfs]l|[pbtdkɡfθʃ]r|[tdkɡs]w|s[ptkmn]|[pbkɡfvmh]j|spl|s[ptk]r|skw|s[pk]j")


def ipa(headword: str, pos: str) -> str:
    """Return a word's or phrase's pronunciation.

    Empty unless every word is listed. The part of speech tells `record` from `record`.
    """
    # `US` is not said like `us`. Longer ones that the lexicon has, such as `NATO`, are words.
    if any(word.isupper() and 1 < len(word) <= _LONGEST_SPELT for word in headword.split()):
        return ""
    if headword in _NOT_THE_NAME:
        return _NOT_THE_NAME[headword]
    found = []
    for word in headword.lower().replace("-", " ").split():
        if not (by_role := _lexicon().get(word)):
            return ""
        found.append(_written(by_role.get(_ROLES.get(pos, "")) or next(iter(by_role.values()))))
    return " ".join(found)


@cache
def _written(phonemes: str) -> str:
    """As dictionaries write it, with a stress mark before its syllable and not before the vowel."""
    sounds = phonemes.replace("ɹ", "r").replace("͡", "").split()
    vowels = [place for place, sound in enumerate(sounds) if not _VOWELS.isdisjoint(sound)]
    written = [sound.lstrip(_STRESSES) for sound in sounds]
    for before, place in zip([-1, *vowels], vowels, strict=False):
        if sounds[place][0] in _STRESSES and len(vowels) > 1:
            start = before + 1
            while before >= 0 and not _can_begin(written[start:place]):
                start += 1
            written[start] = sounds[place][0] + written[start]
    return "".join(written)


def _can_begin(consonants: list[str]) -> bool:
    return bool(_CLUSTER.fullmatch("".join(consonants))) or (
        len(consonants) < 2 and "ŋ" not in consonants
    )


@cache
def _lexicon() -> dict[str, dict[str, str]]:
    table: dict[str, dict[str, str]] = defaultdict(dict)
    with closing(sqlite3.connect(str(files("gruut_lang_en") / "lexicon.db"))) as database:
        query = "SELECT word, role, phonemes FROM word_phonemes ORDER BY pron_order"
        for word, role, phonemes in database.execute(query):
            table[word].setdefault(role, phonemes)
    return dict(table)
