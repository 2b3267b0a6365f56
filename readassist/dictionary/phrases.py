"""Keep the candidates that are dictionary phrases and are used as such."""

from collections.abc import Iterable, Sequence

from predictors.text.document import Token
from readassist.dictionary.candidates import Candidate, starts_object
from readassist.dictionary.entries import Entry
from readassist.dictionary.rows import MODEL_WRITTEN, Found, Row, StoredSense

_PREPOSITIONS = frozenset(
    {"about", "across", "along", "around", "at", "by", "in", "on", "over", "through", "to"}
)
_NOUNS = frozenset({"NOUN", "PROPN"})


def phrase_entries(candidates: Iterable[Candidate], found: Found) -> list[Entry]:
    """Longest first, each once."""
    matches = [
        (candidate, row)
        for candidate in candidates
        for row in found.alike(candidate.spelling)
        if _spelling_fits(candidate, row) and _grammar_fits(candidate, row)
    ]
    matches.sort(key=lambda m: (-len(m[0].words), m[1].source != MODEL_WRITTEN, -m[1].uses))
    entries: dict[tuple[str, str], Entry] = {}
    for candidate, row in matches:
        if senses := _senses(candidate, row):
            entries.setdefault((row.text.lower().replace("-", " "), row.pos), row.entry(senses))
    return list(entries.values())


def _spelling_fits(candidate: Candidate, row: Row) -> bool:
    words = candidate.words
    if row.is_capitalised and not _capitals_agree(row.text, words):
        return False
    if row.form == candidate.spelling:
        return True
    if candidate.is_hyphenated:
        return candidate.spelling[0].isalpha()
    # `web site` is `website`, but `a part` is not `apart`.
    return row.pos == "NOUN" and all(word.pos == "NOUN" for word in words)


def _capitals_agree(headword: str, words: Sequence[Token]) -> bool:
    """A white house is not the White House."""
    return (headword[0].islower() or not words[0].text[0].islower()) and (
        headword.split()[-1][0].islower() or not words[-1].text[0].islower()
    )


def _grammar_fits(candidate: Candidate, row: Row) -> bool:
    first, last = candidate.words[0], candidate.words[-1]
    if candidate.pos not in (None, row.pos):
        return False
    if candidate.is_hyphenated and row.pos != "VERB":
        return True
    if row.pos == "VERB":
        return first.pos == "VERB" or (first.pos == "AUX" and row.source == MODEL_WRITTEN)
    if row.pos == "NOUN":
        return last.pos in _NOUNS or (first.pos in _NOUNS | {"ADJ"} and last.content)
    return True


def _senses(candidate: Candidate, row: Row) -> list[StoredSense]:
    """`live in` takes no object, so it is not the phrase in `live in Peru`."""
    before_object = candidate.words[-1].text in _PREPOSITIONS and starts_object(candidate.after)
    if row.pos == "VERB" and (candidate.is_split or before_object):
        return [sense for sense in row.senses() if sense.takes_object]
    return row.senses()
