"""What a reading's events add up to. Learner state, training and exports all start here."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from predictors.corpora.dlu import IGNORED
from predictors.text import Document
from readassist.reading.models import MARKS, Kind

# Several times a learner's pace: only scrolling is faster.
FASTEST_WORDS_A_MINUTE = 600


class Step(NamedTuple):
    """The columns of an event that replay needs."""

    kind: str
    at: datetime
    highlights_on: bool
    start: int
    end: int
    paragraphs: Sequence[int]


class Click(NamedTuple):
    start: int
    end: int
    # Of reading, since it began.
    seconds: float


@dataclass(frozen=True)
class Outcome:
    labels: tuple[int, ...]
    # Distinct spans, in the order of their first look-up.
    lookups: tuple[tuple[int, int], ...]
    clicks: tuple[Click, ...]
    # Whether any event but a return to the page came with highlights on.
    was_lit: bool
    # The eligible tokens that were met with highlights on, by what the learner saw there.
    highlighted: tuple[int, ...]
    withheld: tuple[int, ...]
    # The looked-up tokens of which the learner then said "I know this".
    known: frozenset[int]
    paragraphs_seen: frozenset[int]
    words_read: int
    too_fast: bool

    @property
    def needs(self) -> tuple[int, ...]:
        """The labels that models learn from: a word that was known did not need its look-up."""
        labels = enumerate(self.labels)
        return tuple(0 if label == 1 and at in self.known else label for at, label in labels)

    @property
    def is_evidence(self) -> bool:
        return not self.too_fast and any(label != IGNORED for label in self.labels)


def replay(
    document: Document,
    steps: Sequence[Step],
    *,
    started_at: datetime,
    eligible: Iterable[int],
    shown: Collection[int],
) -> Outcome:
    tokens = document.tokens
    lookups = [step for step in steps if step.kind == Kind.LOOKUP]
    # For each looked-up token, whether highlights were on at its first look-up.
    clicked = {
        index: step.highlights_on
        for step in reversed(lookups)
        for index in range(step.start, step.end)
    }
    seen = _paragraphs_seen(document, steps)
    seen_lit = _paragraphs_seen(document, [step for step in steps if step.highlights_on])
    exposed = [i for i in eligible if clicked.get(i, tokens[i].paragraph in seen_lit)]
    words_seen = sum(token.is_word and token.paragraph in seen for token in tokens)
    seconds = _seconds_spent(started_at, steps)
    return Outcome(
        labels=tuple(
            int(index in clicked) if token.content and token.paragraph in seen else IGNORED
            for index, token in enumerate(tokens)
        ),
        lookups=tuple(dict.fromkeys((step.start, step.end) for step in lookups)),
        clicks=tuple(
            Click(step.start, step.end, spent)
            for step, spent in zip(steps, seconds[1:], strict=True)
            if step.kind == Kind.LOOKUP
        ),
        was_lit=any(step.highlights_on and step.kind != Kind.RESUMED for step in steps),
        highlighted=tuple(index for index in exposed if index in shown),
        withheld=tuple(index for index in exposed if index not in shown),
        known=frozenset(known_tokens(document, steps) & clicked.keys()),
        paragraphs_seen=frozenset(seen),
        words_read=words_seen,
        too_fast=words_seen > FASTEST_WORDS_A_MINUTE * seconds[-1] / 60,
    )


def known_tokens(document: Document, steps: Iterable[Step]) -> set[int]:
    """Those with a lemma whose latest mark is "I know this"."""
    marks = {
        token.lemma.lower(): step.kind == Kind.KNOWN
        for step in steps
        if step.kind in MARKS
        for token in document.tokens[step.start : step.end]
    }
    tokens = document.tokens if marks else ()
    return {index for index, token in enumerate(tokens) if marks.get(token.lemma.lower())}


def _paragraphs_seen(document: Document, steps: Iterable[Step]) -> set[int]:
    seen: set[int] = set()
    for step in steps:
        seen.update(step.paragraphs)
        if step.kind == Kind.LOOKUP:
            seen.add(document.tokens[step.start].paragraph)
    return seen


def _seconds_spent(started_at: datetime, steps: Iterable[Step]) -> list[float]:
    """At the start and at each step, less the time away before each return to the page."""
    seconds, previous = [0.0], started_at
    for step in steps:
        was_away = step.kind == Kind.RESUMED
        seconds.append(seconds[-1] + (0 if was_away else (step.at - previous).total_seconds()))
        previous = step.at
    return seconds
