"""English entries from a Wiktextract file, with one JSON object a line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.db import connection, transaction

from predictors.errors import InputError
from readassist.dictionary.loading import copy_rows
from readassist.dictionary.models import Headword
from readassist.dictionary.offence import has_rude_word, is_sexual
from readassist.dictionary.pronunciation import ipa
from readassist.dictionary.rows import WIKTIONARY, Row, StoredSense

_TAGS = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV", "prep": "ADP", "conj": "SCONJ",
         "pron": "PRON", "det": "DET", "intj": "INTJ", "num": "NUM", "prep_phrase": "ADV",
         "phrase": "ADV"}  # fmt: skip
# A form's own entry would hide its lemma's, and a learner of news needs no dead senses.
_LEFT_OUT = frozenset({"form-of", "obsolete", "archaic", "misspelling", "pronunciation-spelling"})
_OFFENSIVE = frozenset({"vulgar", "offensive", "derogatory", "slur", "ethnic", "pejorative"})
_MOST_SENSES, _LONGEST_WORD, _LONGEST_EXAMPLE = 12, 80, 160


def add_wiktionary(path: Path) -> int:
    """Replace Wiktionary's entries, all or nothing, and count them. The file is streamed."""
    with transaction.atomic():
        Headword.objects.filter(source=WIKTIONARY).delete()
        copy_rows(_rows(path))
        if not (count := Headword.objects.filter(source=WIKTIONARY).count()):
            raise InputError(f"{path} has no English entry with a word, a pos and glosses.")
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE dictionary_headword (key)")
    return count


def _rows(path: Path) -> Iterator[Row]:
    if not path.is_file():
        raise InputError(f"There is no file {path}. Name a Wiktextract file in JSON Lines.")
    with path.open("rb") as file:
        for number, line in enumerate(file, start=1):
            try:
                row = _row(json.loads(line.decode("utf-8-sig"))) if line.strip() else None
            except (ValueError, AttributeError, LookupError, TypeError, RecursionError):
                raise InputError(
                    f"{path}, line {number} is no Wiktextract entry. The file must be unpacked, "
                    "in UTF-8, with one JSON object on each line."
                ) from None
            if row is not None:
                yield row


def _row(entry: dict[str, Any]) -> Row | None:
    word, pos = _clean(entry.get("word", "")), _TAGS.get(entry.get("pos", ""))
    if entry.get("lang_code", "en") != "en" or not pos or not 0 < len(word) <= _LONGEST_WORD:
        return None
    senses = [
        _sense(word, sense)
        for sense in entry.get("senses", ())
        if sense.get("glosses") and _LEFT_OUT.isdisjoint(sense.get("tags", ()))
    ]
    return Row.of(word, pos, WIKTIONARY, senses[:_MOST_SENSES], ipa(word, pos)) if senses else None


def _sense(word: str, sense: dict[str, Any]) -> StoredSense:
    texts = (_clean(each.get("text", "")) for each in sense.get("examples", ()))
    examples = [text for text in texts if 0 < len(text) <= _LONGEST_EXAMPLE]
    # Of nested glosses, the last is the sense's own.
    definition = _clean(sense["glosses"][-1])
    return StoredSense(
        definition,
        [text for text in examples if not (has_rude_word(text) or is_sexual(text))][:2],
        is_offensive=has_rude_word(word) or not _OFFENSIVE.isdisjoint(sense.get("tags", ())),
    )


def _clean(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))
