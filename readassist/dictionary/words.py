"""Choose and order the entries for one word."""

from collections.abc import Iterator
from dataclasses import dataclass

from readassist.dictionary.rows import MODEL_WRITTEN, Found, Row
from readassist.dictionary.spelling import fold, stems

# WordNet has no counts for helping verbs.
_OFTEN = 10**6
_WORDNET_TAGS = {"PROPN": "NOUN", "AUX": "VERB", "NUM": "ADJ"}


@dataclass(frozen=True, slots=True)
class Word:
    """A word to look up. The tagger's `lemma` and `pos` may be wrong."""

    text: str
    lemma: str
    pos: str

    def spellings(self) -> Iterator[str]:
        """Yield every spelling that `ordinary_rows` and `name_rows` may ask for."""
        surface = fold(self.text)
        yield from (surface, fold(self.lemma))
        yield from (stem for stem, _ in stems(surface))


def ordinary_rows(word: Word, found: Found) -> list[Row]:
    """Return the rows that are no names, symbols or abbreviations in capitals, best first."""
    rows = [row for row in _direct_rows(word, found) if not row.is_name]
    guesses = [
        row
        for stem, pos in stems(fold(word.text))
        for row in found.spelt(stem)
        if row.pos == pos and not row.is_name
    ]
    for guess in sorted(guesses, key=lambda row: -row.uses):
        if _is_wanted(guess, word, rows):
            rows.append(guess)
    if word.pos != "VERB":
        # The noun `payout` is not the verb `pay out`.
        rows = [row for row in rows if not (row.pos == "VERB" and " " in row.text)]
    return sorted(rows, key=lambda row: _rank(row, word))


def added_rows(word: Word, found: Found) -> list[Row]:
    """Return Wiktionary's rows, with the tagged part of speech first."""
    rows = (row for spelling in dict.fromkeys(word.spellings()) for row in found.added(spelling))
    return sorted((row for row in rows if not row.is_name), key=lambda row: row.pos != word.pos)


def name_rows(word: Word, found: Found) -> list[Row]:
    """Return the capitalised rows, best first. No stem is guessed: `Seales` is not a plural."""
    rows = (row for row in _direct_rows(word, found) if row.is_name)
    return sorted(rows, key=lambda row: _rank(row, word))


def _direct_rows(word: Word, found: Found) -> list[Row]:
    of_lemma = [row for row in found.spelt(fold(word.lemma)) if not row.is_irregular_form]
    rows = (*of_lemma, *found.spelt(fold(word.text)))
    return list({(row.text, row.pos, row.source): row for row in rows}.values())


def _is_wanted(guess: Row, word: Word, rows: list[Row]) -> bool:
    """A guessed stem only fills a gap: `hoped` gets `hope` and not `hop` as well."""
    if word.pos == "AUX" and rows:
        return False  # `does` is no deer.
    has_rival = any(row.pos == guess.pos and row.text != guess.text for row in rows)
    if guess.is_irregular_form or has_rival or guess in rows:
        return False
    # `number` and `forest` only look like comparisons.
    return guess.pos != "ADJ" or word.pos in {"ADJ", "ADV"} or not rows


def _rank(row: Row, word: Word) -> tuple[int, ...]:
    written = row.source == MODEL_WRITTEN
    as_written = fold(row.text) == fold(word.text)
    # A plural with its own entry competes on frequency: `troops` beats `troop`, `arm` beats `arms`.
    is_lemma = fold(row.text) == fold(word.lemma) or (as_written and row.pos == "NOUN")
    return (
        # Where only WordNet has the tagged part of speech, that use is rare or the tag is wrong.
        not written,
        row.pos != word.pos,
        row.pos != _WORDNET_TAGS.get(word.pos),
        # `was` has an entry of its own, but the verb `found` is seldom the one spelt so.
        not (written and as_written and row.pos not in {"NOUN", "VERB"}),
        row.pos == word.pos and not is_lemma,
        -_OFTEN if written and as_written and row.pos == "AUX" else -row.uses,
    )
