"""Choose and order the entries for one word."""

from collections.abc import Iterator
from dataclasses import dataclass

from readassist.dictionary.rows import MODEL_WRITTEN, Found, Row
from readassist.dictionary.spelling import fold, stems

_WORDNET_TAGS = {"PROPN": "NOUN", "AUX": "VERB", "NUM": "ADJ"}


@dataclass(frozen=True, slots=True)
class Word:
    """A word to look up. The tagger's `lemma` and `pos` are trusted only where they find something."""

    text: str
    lemma: str
    pos: str

    def spellings(self) -> Iterator[str]:
        """All that `ordinary_rows` and `capitalised_rows` may ask for."""
        surface = fold(self.text)
        yield from (surface, fold(self.lemma))
        yield from (stem for stem, _ in stems(surface))


def ordinary_rows(word: Word, found: Found) -> list[Row]:
    """The rows that are no names, symbols or abbreviations in capitals, best first."""
    return _rows(word, found, capitalised=False)


def capitalised_rows(word: Word, found: Found) -> list[Row]:
    return _rows(word, found, capitalised=True)


def _rows(word: Word, found: Found, *, capitalised: bool) -> list[Row]:
    def spelt(spelling: str) -> list[Row]:
        return [row for row in found.spelt(spelling) if _counts_as_name(row) == capitalised]

    surface, lemma = fold(word.text), fold(word.lemma)
    rows = [row for row in spelt(lemma) if lemma == surface or not row.is_irregular_form]
    rows += spelt(surface)
    guesses = [row for stem, pos in stems(surface) for row in spelt(stem) if row.pos == pos]
    for guess in sorted(guesses, key=lambda row: -row.uses):
        if _is_wanted(guess, word, rows):
            rows.append(guess)
    distinct = {(row.text, row.pos, row.source): row for row in reversed(rows)}
    return sorted(reversed(distinct.values()), key=lambda row: _rank(row, word))


def _counts_as_name(row: Row) -> bool:
    return row.is_capitalised and row.pos != "PRON"


def _is_wanted(guess: Row, word: Word, rows: list[Row]) -> bool:
    """A guessed stem only fills a gap: `hoped` gets `hope` and not `hop` as well."""
    if guess.is_irregular_form or any(row.pos == guess.pos for row in rows):
        return False
    # `number` and `forest` only look like comparisons.
    return guess.pos != "ADJ" or word.pos in {"ADJ", "ADV"} or not rows


def _rank(row: Row, word: Word) -> tuple[bool, bool, bool, bool, bool, int]:
    written = row.source == MODEL_WRITTEN
    as_written = fold(row.text) == fold(word.text)
    # A plural with its own entry competes on frequency: `troops` beats `troop`, `arm` beats `arms`.
    is_lemma = fold(row.text) == fold(word.lemma) or (as_written and row.pos == "NOUN")
    return (
        row.pos != word.pos,
        not written,
        row.pos != _WORDNET_TAGS.get(word.pos),
        not (written and as_written),
        row.pos == word.pos and not is_lemma,
        -row.uses,
    )
