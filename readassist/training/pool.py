"""Outside readings in the training pool."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from itertools import islice

from django.db import transaction

from predictors.corpora import Record, parse_record
from predictors.errors import InputError
from readassist.training.models import Dataset, ImportedReading

_BATCH = 500
_LONGEST_NAME = 100


@transaction.atomic
def import_records(records: Iterable[Record], name: str, *, replace: bool) -> tuple[int, int]:
    """Add all the records or none. Returns how many were new, and how many were there already."""
    if not name.strip() or len(name) > _LONGEST_NAME:
        raise InputError(f"a dataset's name needs 1 to {_LONGEST_NAME} characters")
    dataset, _ = Dataset.objects.select_for_update().get_or_create(name=name)
    if replace:
        dataset.readings.all().delete()
    before, offered = dataset.readings.count(), 0
    rows = (_row(dataset, record) for record in records)
    while batch := list(islice(rows, _BATCH)):
        ImportedReading.objects.bulk_create(batch, ignore_conflicts=True)
        offered += len(batch)
    added = dataset.readings.count() - before
    return added, offered - added


def _row(dataset: Dataset, record: Record) -> ImportedReading:
    text = json.dumps(record.to_json(), ensure_ascii=False)
    return ImportedReading(
        dataset=dataset,
        record=text,
        checksum=hashlib.sha256(text.encode()).hexdigest(),
        user_id=record.user_id,
        clicks=record.labels.count(1),
    )


def stored_record(text: str) -> Record:
    return parse_record(json.loads(text))


def dataset_records(name: str) -> Iterator[Record]:
    dataset = Dataset.objects.filter(name=name).first()
    if dataset is None:
        names = ", ".join(Dataset.objects.order_by("name").values_list("name", flat=True))
        raise InputError(f"there is no dataset called {name!r}; imported sets: {names or 'none'}")
    rows = dataset.readings.order_by("pk").values_list("record", flat=True)
    return map(stored_record, rows.iterator(_BATCH))
