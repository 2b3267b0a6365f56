"""Copy the built-in sources into Postgres, when they have changed."""

import gc
import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import connection, transaction

from predictors.wordnet import database, network
from readassist.dictionary import offence, pronunciation, rows, sources, spelling, written
from readassist.dictionary.models import Edition, Headword
from readassist.dictionary.rows import MODEL_WRITTEN, WORDNET, Row

_COPY = "COPY dictionary_headword (key, form, text, pos, source, uses, senses, ipa) FROM STDIN"


def load_dictionary() -> bool:
    """Bring the dictionary up to date, and say whether there was anything to do.

    Readers see the old entries until the new ones are complete.
    """
    current = Edition.objects.filter(fingerprint=_fingerprint())
    if current.exists():
        return False
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("LOCK TABLE dictionary_edition IN EXCLUSIVE MODE")
        if current.exists():  # Another process loaded it while this one waited.
            return False
        Headword.objects.filter(source__in=[WORDNET, MODEL_WRITTEN]).delete()
        with collector_paused():
            copy_rows(sources.all_rows())
        cursor.execute("ANALYZE dictionary_headword (key)")
        Edition.objects.all().delete()
        Edition.objects.create(fingerprint=_fingerprint())
    return True


def copy_rows(new_rows: Iterable[Row]) -> None:
    with connection.cursor() as cursor, cursor.copy(_COPY) as copy:
        for row in new_rows:
            copy.write_row(row)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Searching WordNet's million small objects for cycles would add half again to the load."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _fingerprint() -> str:
    """Covers the data files and the code that shapes them, so no version needs raising by hand."""
    modules = (offence, pronunciation, rows, sources, spelling, network, database, written)
    code = [Path(str(module.__file__)) for module in modules]
    digest = hashlib.sha256()
    for path in (*code, *sorted(written.DATA.rglob("*.tsv"))):
        digest.update(path.read_bytes())
    return digest.hexdigest()
