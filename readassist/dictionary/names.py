"""Which capitalised senses fit a capitalised word.

WordNet knows a few bearers of many names. The one in the news is seldom among them, so a doubtful
sense is left out.
"""

from collections.abc import Iterable

from readassist.dictionary.entries import Entry
from readassist.dictionary.rows import MODEL_WRITTEN, Row, StoredSense

# British papers write `Nato` and `Unesco`, but no one writes `Us`.
_SHORTEST_SPOKEN_ACRONYM = 4


def name_entries(text: str, rows: Iterable[Row], *, in_longer_name: bool) -> list[Entry]:
    fitting = ((row, _senses(row, in_longer_name)) for row in rows if _capitals_fit(text, row))
    return [row.entry(senses) for row, senses in fitting if senses]


def _capitals_fit(text: str, row: Row) -> bool:
    same_style = text.removesuffix("s").isupper() == row.text.removesuffix("s").isupper()
    return same_style or len(text) >= _SHORTEST_SPOKEN_ACRONYM


def _senses(row: Row, in_longer_name: bool) -> list[StoredSense]:
    senses = row.senses()
    if row.source == MODEL_WRITTEN:
        return senses
    if senses[0].is_person:
        return senses if not in_longer_name and _is_whole_name(row.text, senses) else []
    senses = [sense for sense in senses if not sense.is_person and not _is_taxon(sense)]
    if in_longer_name and row.pos == "NOUN" and not row.text.isupper():
        # `Frank` in `Frank Worsley` is no Germanic tribesman; `Monday` is a day wherever it stands.
        return [sense for sense in senses if sense.uses]
    return senses


def _is_whole_name(name: str, senses: list[StoredSense]) -> bool:
    """True of `Sophocles`, who has no other name and no namesake."""
    return len(senses) == 1 and not senses[0].synonyms


def _is_taxon(sense: StoredSense) -> bool:
    return any(synonym.startswith("genus ") for synonym in sense.synonyms)
