"""Choosing and ordering the entries for one word or name.

WordNet knows a few bearers of many names. The one in the news is seldom among them, so a doubtful
sense is left out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from predictors.text import Token
from readassist.dictionary.entries import Entry
from readassist.dictionary.rows import MODEL_WRITTEN, Found, Row, StoredSense
from readassist.dictionary.spelling import fold, stems

# WordNet has no counts for helping verbs.
_OFTEN = 10**6
_WORDNET_TAGS = {"PROPN": "NOUN", "AUX": "VERB", "NUM": "ADJ"}
# British papers write `Nato` and `Unesco`, but no one writes `Us`.
_SHORTEST_SPOKEN_ACRONYM = 4
_TOKENS_REMEMBERED = 2000
_FEW_SENSES = 3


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


def is_in_longer_name(tokens: Sequence[Token], index: int) -> bool:
    """True of `May` in `Theresa May`, and of `May` alone later in that text, but not in a date."""
    token = tokens[index]
    beside = [t for t in tokens[max(index - 1, 0) : index + 2] if t.sentence == token.sentence]
    if not token.is_name or any(other.pos == "NUM" for other in beside):
        return False
    return any(other.is_name and other is not token for other in beside) or any(
        tokens[earlier].text == token.text
        and tokens[earlier - 1].is_name
        and tokens[earlier - 1].sentence == tokens[earlier].sentence
        for earlier in range(max(index - _TOKENS_REMEMBERED, 1), index)
    )


def name_entries(
    text: str, rows: Sequence[Row], rivals: Sequence[Row], *, in_longer_name: bool
) -> list[Entry]:
    """Choose the entries for a capitalised word.

    `rivals` are the rows of the ordinary word, which may make a name's own rows doubtful.
    """
    fitting = (
        (row, _senses(row, in_longer_name))
        for row in rows
        if _capitals_fit(text, row) and not _is_outweighed(row, rivals, in_longer_name)
    )
    return [row.entry(senses) for row, senses in fitting if senses]


def _capitals_fit(text: str, row: Row) -> bool:
    same_style = text.removesuffix("s").isupper() == row.text.removesuffix("s").isupper()
    return len(text) > 1 and (same_style or len(text) >= _SHORTEST_SPOKEN_ACRONYM)


def _is_outweighed(row: Row, rivals: Sequence[Row], in_longer_name: bool) -> bool:
    """`Centre` is far more often a centre than the region of France."""
    if row.text.isupper():
        return False
    if in_longer_name:
        return bool(rivals)
    if row.source == MODEL_WRITTEN:
        return False
    # The counts miss British spellings and many plain words, but those have many senses.
    is_plain = not row.uses and any(len(other.senses()) > _FEW_SENSES for other in rivals)
    return is_plain or sum(other.uses for other in rivals) > row.uses


def _senses(row: Row, in_longer_name: bool) -> list[StoredSense]:
    senses = row.senses()
    if senses[0].is_person:
        # Only someone like `Sophocles`, who has no other name and no namesake.
        return senses if len(senses) == 1 and not senses[0].synonyms and not in_longer_name else []
    senses = [sense for sense in senses if not sense.is_person and not _is_unlikely(sense)]
    if in_longer_name and row.pos == "NOUN" and not row.text.isupper():
        # `Zealand` in `New Zealand` is no Danish island; `Monday` is a day wherever it stands.
        return [sense for sense in senses if sense.uses]
    return senses


def _is_unlikely(sense: StoredSense) -> bool:
    """`Erica` is not meant as a genus of heaths, nor `Jerry` as an insult."""
    is_genus = any(synonym.startswith("genus ") for synonym in sense.synonyms)
    return is_genus or sense.is_offensive
