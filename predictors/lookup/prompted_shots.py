"""Choose a few-shot prompt's examples: paragraphs that learners of the same level read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from predictors.corpora.dlu import CEFR_LEVELS
from predictors.errors import InputError
from predictors.lookup.examples import Examples
from predictors.lookup.exposure import marked
from predictors.lookup.prompted_text import Shot, passages, question_about, shown
from predictors.lookup.readings import learner_of

UNKNOWN_LEVEL = "unknown"


class _Candidate(NamedTuple):
    shot: Shot
    learner: str
    highlighted: bool


def draw_shots(
    examples: Examples, count: int, most_tokens: int, seed: int
) -> dict[str, list[Shot]]:
    """For each level. One with too few examples of its own borrows from the nearest."""
    found = list(_candidates(examples, most_tokens)) if count else []
    shuffled = [found[index] for index in np.random.default_rng(seed).permutation(len(found))]
    return {level or UNKNOWN_LEVEL: _best(shuffled, level, count) for level in (None, *CEFR_LEVELS)}


def _candidates(examples: Examples, most_tokens: int) -> Iterator[_Candidate]:
    starts = np.cumsum([0, *(len(document.tokens) for document in examples.documents)])
    documents = dict(zip(starts.tolist(), examples.documents, strict=False))
    for record, span in zip(examples.records, examples.spans, strict=True):
        document = documents[span.start]
        clicked, highlighted = np.array(record.labels) == 1, marked(record, "highlighted")
        for part in passages(document, most_tokens):
            if clicks := np.flatnonzero(clicked[part]).tolist():
                tokens = document.tokens[part]
                words = list(dict.fromkeys(shown(tokens[index]) for index in clicks))
                shot = Shot(question_about(tokens, learner_of(record).level), words)
                yield _Candidate(shot, record.user_id, bool(highlighted[part][clicks].any()))


def _best(candidates: Sequence[_Candidate], level: str | None, count: int) -> list[Shot]:
    """Different paragraphs and, if possible, different learners whom no highlight led on."""
    shots: list[Shot] = []
    learners: set[str] = set()
    for _ in range(count):
        if not candidates:
            raise InputError(
                f"Too little to train on: only {len(shots)} different paragraphs have a look-up. "
                f"Add readings, or use --set shots={len(shots)}."
            )
        best = min(
            candidates,
            key=lambda c: (
                _gap(c.shot.question.level, level),
                c.highlighted,
                c.learner in learners,
            ),
        )
        shots.append(best.shot)
        learners.add(best.learner)
        paragraph = best.shot.question.paragraph
        candidates = [each for each in candidates if each.shot.question.paragraph != paragraph]
    return shots


def _gap(first: str | None, second: str | None) -> int:
    if first is None or second is None:
        return len(CEFR_LEVELS) * (first != second)
    return abs(CEFR_LEVELS.index(first) - CEFR_LEVELS.index(second))
