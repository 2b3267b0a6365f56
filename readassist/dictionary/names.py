"""Which capitalised senses fit a capitalised word.

WordNet knows a few bearers of many names. The one in the news is seldom among them, so a doubtful
sense is left out.
"""

from collections.abc import Sequence

from predictors.text import Token
from readassist.dictionary.entries import Entry
from readassist.dictionary.rows import MODEL_WRITTEN, Row, StoredSense

# British papers write `Nato` and `Unesco`, but no one writes `Us`.
_SHORTEST_SPOKEN_ACRONYM = 4
_TOKENS_REMEMBERED = 2000
_FEW_SENSES = 3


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
