"""CWI rows as DLU records. As in appendix I of the DLU paper, a sentence's rows occur together."""

import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from predictors.corpora.cwi import Row
from predictors.corpora.dlu import IGNORED, Record
from predictors.text.tokeniser import token_spans


class Instance(NamedTuple):
    """A row, as the tokens from `start` up to `end` of the record numbered `record`."""

    record: int
    start: int
    end: int
    marks: int


class Corpus(NamedTuple):
    records: list[Record]
    instances: list[Instance]


def to_corpus(rows: Iterable[Row]) -> Corpus:
    sentences: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
    for row in rows:
        sentences[row.genre, row.hit, row.sentence].append(row)
    corpus = Corpus([], [])
    for (genre, hit, sentence), targets in sentences.items():
        starts, tokens = _tokenise(sentence, targets)
        instances = [
            Instance(
                len(corpus.records),
                bisect_left(starts, row.start),
                bisect_left(starts, row.end),
                row.marks,
            )
            for row in targets
        ]
        corpus.instances.extend(instances)
        corpus.records.append(_record(genre, hit, tokens, instances))
    return corpus


def _tokenise(sentence: str, targets: Sequence[Row]) -> tuple[list[int], tuple[str, ...]]:
    """The usual tokens, but "rebel-held" stays whole and "n't" stands alone if it is a target."""
    cuts = {edge for span in token_spans(sentence) for edge in span}
    for row in targets:
        if len(sentence[row.start : row.end].split()) == 1:
            cuts.difference_update(range(row.start + 1, row.end))
    cuts.update(edge for row in targets for edge in (row.start, row.end))
    spans = [(start, end) for start, end in pairwise(sorted(cuts)) if sentence[start:end].strip()]
    return [start for start, _ in spans], tuple(sentence[start:end] for start, end in spans)


def _record(genre: str, hit: str, tokens: tuple[str, ...], instances: Sequence[Instance]) -> Record:
    labels, phrases = [IGNORED] * len(tokens), []
    for _, start, end, marks in instances:
        if end - start == 1:
            labels[start] = max(labels[start], min(marks, 1))
        else:
            # A phrase's label is not its words': "islands" is easy in a hard "barren islands".
            phrases.append([start, end, min(marks, 1)])
    return Record(
        user_id=hit,
        doc_id=f"{zlib.crc32(' '.join(tokens).encode()):08x}",
        # No reading comes before another, so no label is ever history for a prediction.
        order=0,
        l1=None,
        cefr_self=None,
        cefr_estimated=None,
        tokens=tokens,
        labels=tuple(labels),
        extra={"genre": genre, "phrases": phrases},
    )
