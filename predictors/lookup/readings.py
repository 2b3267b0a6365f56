"""Records made ready for a model, and replayed in each learner's order."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from predictors.arrays import Floats, Integers
from predictors.corpora.dlu import Record
from predictors.errors import InputError
from predictors.lookup.cohorts import Cohort, Cohorts, count_labels, lookup_rate
from predictors.lookup.exposure import marked
from predictors.lookup.personal import HISTORY_LENGTH, Learner, Observation
from predictors.text import Document, analyse_tokens


class Texts(NamedTuple):
    """The distinct documents behind some records, and which of them each record is about."""

    documents: list[Document]
    of_record: list[int]


def distinct_texts(records: Sequence[Record]) -> Texts:
    texts = Texts([], [])
    numbers: dict[tuple[tuple[str, ...], str | None], int] = {}
    for record in records:
        given = record.document
        if given and len(given.tokens) != len(record.tokens):
            raise InputError(f"The document given for {record.doc_id} does not match its tokens.")
        key = (record.tokens, given.text if given else None)
        if key not in numbers:
            numbers[key] = len(texts.documents)
            texts.documents.append(given or analyse_tokens(record.tokens))
        texts.of_record.append(numbers[key])
    return texts


def learner_of(record: Record) -> Learner:
    return Learner(record.l1, record.cefr_self, record.cefr_estimated)


def observe(record: Record, logits: Floats, lemmas: Integers) -> Observation:
    labels = np.array(record.labels, dtype=np.int8)
    return Observation(logits, labels, lemmas, marked(record, "highlighted"))


def cohorts_of(records: Sequence[Record], cohorts: Cohorts) -> list[Cohort]:
    """Each record's cohort, with the look-up rate over all its learner's earlier readings."""
    if not cohorts.rates:
        return [cohorts.of(learner_of(record)) for record in records]
    counts = [count_labels(np.array(record.labels)) for record in records]
    return [
        cohorts.of(learner_of(record), lookup_rate(counts[index] for index in before))
        for record, before in zip(records, earlier_readings(records, len(records)), strict=True)
    ]


def earlier_readings(records: Sequence[Record], most: int = HISTORY_LENGTH) -> list[list[int]]:
    """For each record, where its learner's newest readings of lower order are, oldest first.

    Of several records with one learner, order and document, only the first counts.
    """
    first: dict[tuple[str, int, str], int] = {}
    for index, record in enumerate(records):
        first.setdefault((record.user_id, record.order, record.doc_id), index)
    timelines: dict[str, list[int]] = defaultdict(list)
    for (user_id, _, _), index in sorted(first.items()):
        timelines[user_id].append(index)

    def before(record: Record) -> list[int]:
        timeline = timelines[record.user_id]
        end = bisect_left(timeline, record.order, key=lambda index: records[index].order)
        return timeline[max(0, end - most) : end]

    return [before(record) for record in records]
