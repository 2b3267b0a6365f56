"""Keep the candidates that are dictionary phrases and are used as such."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from predictors.text import Token
from readassist.dictionary.candidates import Candidate, starts_object
from readassist.dictionary.entries import Entry
from readassist.dictionary.rows import MODEL_WRITTEN, Found, Row, StoredSense

_PREPOSITIONS = frozenset(
    {"about", "across", "along", "around", "at", "by", "in", "on", "over", "through", "to"}
)
_NOUNS = frozenset({"NOUN", "PROPN"})
_LINKING_TAGS = frozenset({"ADP", "CCONJ", "DET", "SCONJ"})


class _Match(NamedTuple):
    candidate: Candidate
    row: Row


def phrase_entries(candidates: Iterable[Candidate], found: Found) -> list[Entry]:
    """Longest first, with one entry for each phrase."""
    matches = [
        _Match(candidate, row)
        for candidate in candidates
        for row in found.alike(candidate.spelling)
        if _spelling_fits(candidate, row) and _grammar_fits(candidate, row)
    ]
    entries: dict[tuple[int, int], Entry] = {}
    for match in sorted(matches, key=_rank):
        place = match.candidate.words[0].start, match.candidate.words[-1].end
        if place in entries or _is_cut_short(match, matches):
            continue
        if senses := _senses(*match):
            entries[place] = replace(match.row.entry(senses), place=place)
    return list(dict.fromkeys(entries.values()))


def _rank(match: _Match) -> tuple[int, ...]:
    words, after = match.candidate.words, match.candidate.after
    # `a half-time job`, but `before half-time`.
    expected = "ADJ" if after and after.pos in _NOUNS else words[-1].pos.replace("PROPN", "NOUN")
    return (
        -len(words),
        match.row.source != MODEL_WRITTEN,
        match.row.pos != (words[0].pos if words[0].pos == "VERB" else expected),
        match.row.form != match.candidate.spelling,
        -match.row.uses,
    )


def _spelling_fits(candidate: Candidate, row: Row) -> bool:
    words = candidate.words
    if row.is_name and not _capitals_agree(row.text, words):
        return False
    if row.form == candidate.spelling:
        return True
    if candidate.is_hyphenated:
        return candidate.spelling[0].isalpha()
    # `web site` is `website`, but `a part` is not `apart`.
    return row.pos == "NOUN" and all(word.pos == "NOUN" and len(word.text) > 2 for word in words)


def _capitals_agree(headword: str, words: Sequence[Token]) -> bool:
    """A white house is not the White House."""
    ends = (headword, words[0].text), (headword.replace("-", " ").split()[-1], words[-1].text)
    return all(listed[0].islower() or not written[0].islower() for listed, written in ends)


def _grammar_fits(candidate: Candidate, row: Row) -> bool:
    first, last = candidate.words[0], candidate.words[-1]
    if candidate.pos not in (None, row.pos):
        return False
    if row.pos == "VERB":
        return first.pos == "VERB" or (first.pos == "AUX" and row.source == MODEL_WRITTEN)
    if candidate.is_hyphenated or row.pos not in {"NOUN", "ADJ", "ADV"}:
        return True
    if row.pos == "NOUN":
        return last.pos in _NOUNS or (first.pos in _NOUNS | {"ADJ"} and last.content)
    if "-" in row.text:
        # `well known` is `well-known`, but `would be` is not `would-be`.
        return first.pos in {"ADV", "ADJ", "NOUN"} and last.pos in {"ADJ", "VERB"}
    return first.pos not in {"VERB", "AUX"} and (row.is_name or not last.is_name)


def _is_cut_short(match: _Match, matches: Iterable[_Match]) -> bool:
    """True of `as well` in `as well as`."""
    words = match.candidate.words
    return any(
        other.row.pos in _LINKING_TAGS
        and other.candidate.words[0] is words[0]
        and len(other.candidate.words) > len(words)
        for other in matches
    )


def _senses(candidate: Candidate, row: Row) -> list[StoredSense]:
    # No offensive phrase is offered unasked: a `red man` on a sign is only red.
    senses, after = [sense for sense in row.senses() if not sense.is_offensive], candidate.after
    if not senses:
        return []
    if candidate.is_split:
        return [sense for sense in senses if sense.takes_object]
    if senses[0].is_often_literal and after is not None and after.pos not in {"ADP", "PART"}:
        return []
    if row.pos == "VERB" and candidate.words[-1].text in _PREPOSITIONS and starts_object(after):
        return [sense for sense in senses if sense.takes_object]
    if after is not None and after.is_name:
        # William Henry Furness is not William Henry.
        return [sense for sense in senses if not sense.is_person]
    return senses
