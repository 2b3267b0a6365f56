"""Training records as arrays. The tokens of the distinct documents are laid end to end."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.corpora.dlu import IGNORED, Record
from predictors.errors import InputError
from predictors.lookup.exposure import marked
from predictors.lookup.history import lemma_keys, without_repeats
from predictors.lookup.readings import distinct_texts
from predictors.text.document import Document

FOLDS = 5
LEAST_OF_EACH_LABEL = 10


@dataclass(frozen=True)
class Examples:
    """An example is one labelled token of one reading.

    `lemmas` and `folds` have an entry a token of `documents`, and `spans` one a record.
    The other arrays have an entry an example; `tokens` and `readings` say whose it is.
    """

    records: Sequence[Record]
    documents: Sequence[Document]
    spans: Sequence[slice]
    lemmas: Integers
    folds: Integers
    tokens: Integers
    readings: Integers
    labels: Integers
    highlighted: Flags
    withheld: Flags

    @cached_property
    def by_reading(self) -> list[Integers]:
        """The examples of each record."""
        starts = np.searchsorted(self.readings, np.arange(1, len(self.records)))
        return list(np.split(np.arange(len(self.readings)), starts))


def gather(records: Sequence[Record], *, keep_repeats: bool = False) -> Examples:
    _require_both_labels([label for record in records for label in record.labels])
    documents, of_record = distinct_texts(records)
    lengths = [len(document.tokens) for document in documents]
    starts = np.cumsum([0, *lengths])
    spans = [slice(starts[text], starts[text + 1]) for text in of_record]
    lemmas = np.concatenate([lemma_keys(document) for document in documents])
    labels = np.concatenate([
        np.array(record.labels, dtype=np.int8)
        if keep_repeats
        else without_repeats(np.array(record.labels), lemmas[span])
        for record, span in zip(records, spans, strict=True)
    ])  # fmt: skip
    kept = labels != IGNORED
    return Examples(
        records=records,
        documents=documents,
        spans=spans,
        lemmas=lemmas,
        folds=_folds(lengths, lemmas),
        tokens=np.concatenate([np.arange(span.start, span.stop) for span in spans])[kept],
        readings=np.repeat(np.arange(len(records)), [len(each.labels) for each in records])[kept],
        labels=labels[kept],
        highlighted=np.concatenate([marked(record, "highlighted") for record in records])[kept],
        withheld=np.concatenate([marked(record, "withheld") for record in records])[kept],
    )


def per_document(values: Floats, documents: Sequence[Document]) -> list[Floats]:
    ends = np.cumsum([len(document.tokens) for document in documents], dtype=np.intp)
    return list(np.split(values, ends)[:-1])


def _folds(lengths: Sequence[int], lemmas: Integers) -> Integers:
    """Split by text, since a model's job is to score new ones; with too few texts, by lemma."""
    if len(lengths) < 2 * FOLDS:
        return lemmas % FOLDS
    return np.repeat(np.random.default_rng(0).permutation(len(lengths)) % FOLDS, lengths)


def _require_both_labels(labels: list[int]) -> None:
    clicks, passes = labels.count(1), labels.count(0)
    if min(clicks, passes) < LEAST_OF_EACH_LABEL:
        raise InputError(
            f"Too little to train on: {clicks} words looked up (label 1) and {passes} not (label "
            f"0). Add readings until there are at least {LEAST_OF_EACH_LABEL} of each."
        )
