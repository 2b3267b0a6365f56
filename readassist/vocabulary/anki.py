"""A learner's words as an Anki package."""

import io
import itertools
import re
import sqlite3
import time
import zipfile
from collections.abc import Iterable
from contextlib import closing
from html import escape

from readassist.dictionary.entries import NAMES
from readassist.vocabulary.gaps import Gap
from readassist.vocabulary.models import Item
from readassist.vocabulary.templatetags.vocabulary import in_bold

# Fixed, so that a later export updates the same deck and notes.
_DECK_ID, _MODEL_ID = 1_846_204_911, 1_846_204_912
_FIELDS = ("Word", "Class", "Sound", "Sentence", "Meaning", "Translation", "Note", "Credit")
_FRONT = "<h1>{{Word}}</h1><p><i>{{Class}}</i> {{Sound}}</p><p>{{Sentence}}</p>"
_BACK = (
    "{{FrontSide}}<hr id=answer><p>{{Meaning}}</p><p dir=auto><b>{{Translation}}</b></p>"
    "<p dir=auto>{{Note}}</p><p><small>{{Credit}}</small></p>"
)
_STYLE = ".card { max-width: 34em; margin: auto; font: 20px/1.5 sans-serif; text-align: center; }"
# Anki would play `[sound:…]`, run `[latex]` and `\(`, and split fields at a control character.
_ACTIVE = re.compile(r"[\[\\\x00-\x1f]")


def package(words: Iterable[tuple[Item, Gap]]) -> bytes:
    import genanki  # Few requests need it.

    model = genanki.Model(
        _MODEL_ID,
        "ReadAssist word",
        fields=[{"name": name} for name in _FIELDS],
        templates=[{"name": "Meaning", "qfmt": _FRONT, "afmt": _BACK}],
        css=_STYLE,
    )
    deck = genanki.Deck(_DECK_ID, "ReadAssist")
    for item, gap in words:
        guid = genanki.guid_for("readassist", item.lemma, item.pos, item.sense)
        deck.add_note(genanki.Note(model, _fields(item, gap), guid=guid))
    # genanki's own `write_to_file` leaves a copy of the words in the temporary folder.
    now, packed = time.time(), io.BytesIO()
    with closing(sqlite3.connect(":memory:")) as collection, zipfile.ZipFile(packed, "w") as files:
        genanki.Package(deck).write_to_db(
            collection.cursor(), now, itertools.count(int(now * 1000))
        )
        collection.commit()
        files.writestr("collection.anki2", collection.serialize(), zipfile.ZIP_DEFLATED)
        files.writestr("media", "{}")
    return packed.getvalue()


def _fields(item: Item, gap: Gap) -> list[str]:
    before = (item.lemma, NAMES.get(item.pos, ""), item.ipa and f"/{item.ipa}/")
    after = (item.definition, item.gloss, item.note, item.credit)
    fields = [*map(escape, before), in_bold(gap), *map(escape, after)]
    return [_ACTIVE.sub(_inert, field) for field in fields]


def _inert(match: re.Match[str]) -> str:
    return {"[": "&#91;", "\\": "&#92;", "\n": "<br>"}.get(match[0], " ")
