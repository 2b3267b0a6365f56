"""Work over time: a whole class's, and one pupil's."""

from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple

import numpy as np
from django.db.models import Aggregate, BinaryField, Count, F, Max, Q, Sum

from readassist.classrooms.assigning import catch_up
from readassist.classrooms.models import Assignment, Attempt, Classroom, Member, Submission
from readassist.classrooms.reports.assignment import PupilRow
from readassist.classrooms.reports.groups import FEW_READERS, Group, Totals, groups_of, per_hundred
from readassist.classrooms.words import flag_rows, words_of

# A pupil struggles who, in the latest texts, looks up twice as much as the others do there.
LATEST_TEXTS, TIMES_THE_OTHERS, LEAST_RATE, LEAST_WORDS = 5, 2, 3.0, 200
PASS_MARK, MISSED_IN_A_ROW = 0.5, 2
# A word comes back if two or more pupils, and this share of its readers, look it up in two texts.
HARD_SHARE = 0.15

_COUNTED = Q(is_counted=True)
_SUMS = {
    "started": Count("pk"),
    "finished": Count("finished_at", filter=_COUNTED),
    "too_fast": Count("pk", filter=Q(is_too_fast=True)),
    "readers": Count("pk", filter=_COUNTED),
    "read": Sum("words_read", filter=_COUNTED, default=0),
    "looked": Sum("lookups", filter=_COUNTED, default=0),
}


class Joined(Aggregate):
    template = "string_agg(%(expressions)s, ''::bytea)"
    name, output_field = "Joined", BinaryField()


@dataclass
class Sums:
    started: int = 0
    finished: int = 0
    too_fast: int = 0
    readers: int = 0
    read: int = 0
    looked: int = 0

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(*(getattr(self, name) + getattr(other, name) for name in _SUMS))

    @property
    def rate(self) -> float | None:
        return per_hundred(self.looked, self.read)

    @property
    def is_uncertain(self) -> bool:
        return self.readers < FEW_READERS


class _Part(NamedTuple):
    """A pupil's readings at one level and with one first language, either of which may change."""

    member: int
    level: str
    l1: str
    last_started: datetime
    last_due: date
    sums: Sums


class TextRow(NamedTuple):
    assignment: Assignment
    sums: Sums


@dataclass
class PupilTotals:
    member: Member
    sums: Sums = field(default_factory=Sums)
    last_started: datetime | None = None
    last_due: date = date.min
    missed: int = 0
    # In the latest texts: their own rate, and the others' in the same ones.
    latest_rate: float = 0
    others_rate: float = 0
    right: int = 0
    asked: int = 0

    @property
    def has_stopped(self) -> bool:
        return self.missed >= MISSED_IN_A_ROW

    @property
    def looks_up_much(self) -> bool:
        return self.latest_rate >= max(LEAST_RATE, TIMES_THE_OTHERS * self.others_rate)

    @property
    def test_share(self) -> float | None:
        return self.right / self.asked if self.asked else None

    @property
    def fails_tests(self) -> bool:
        return self.right < PASS_MARK * self.asked


@dataclass
class Returning:
    """`looked_up` and `reached` count readings, in every text that has the word."""

    word: str
    hard_in: set[int] = field(default_factory=set)
    looked_up: int = 0
    reached: int = 0
    highlighted: int = 0


class Overview:
    def __init__(self, classroom: Classroom) -> None:
        catch_up(classroom)
        self.classroom, self._attempts = classroom, Attempt.objects.reported(classroom)

    @cached_property
    def texts(self) -> list[TextRow]:
        rows = self._attempts.values_list("assignment").annotate(**_SUMS)
        sums = {assignment: Sums(*values) for assignment, *values in rows}
        assignments = self.classroom.assignments.brief().with_is_hidden().in_order()
        return [TextRow(each, sums.get(each.pk, Sums())) for each in assignments]

    @property
    def total(self) -> Sums:
        return sum((row.sums for row in self.texts), Sums())

    @cached_property
    def pupils(self) -> list[PupilTotals]:
        members = self.classroom.members.present().by_name().select_related("pupil")
        rows = {member.pk: PupilTotals(member) for member in members}
        for part in self._parts:
            if row := rows.get(part.member):
                row.sums += part.sums
                row.last_started = max(part.last_started, row.last_started or part.last_started)
                row.last_due = max(part.last_due, row.last_due)
        past = [each.due_on for each, _ in self.texts if each.is_past_due and not each.is_hidden]
        for row in rows.values():
            since = bisect_left(past, row.member.joined_at.date())
            row.missed = sum(due > row.last_due for due in past[since:])
        self._compare_latest(rows)
        marks = Submission.objects.filter(member__in=list(rows)).values_list("member")
        for member, right, asked in marks.annotate(Sum("right"), Sum("asked")):
            rows[member].right, rows[member].asked = right, asked
        return list(rows.values())

    @property
    def needing_attention(self) -> list[PupilTotals]:
        return [r for r in self.pupils if r.has_stopped or r.looks_up_much or r.fails_tests]

    @cached_property
    def groups(self) -> list[Group]:
        parts = (part for part in self._parts if part.sums.readers)
        return groups_of(Totals(p.member, p.level, p.l1, p.sums.read, p.sums.looked) for p in parts)

    @cached_property
    def returning(self) -> list[Returning]:
        """Hard in the most texts first."""
        bitmaps = self._attempts.counted().values_list("assignment")
        joined = {
            assignment: rest
            for assignment, *rest in bitmaps.annotate(
                a=Joined("reached"), b=Joined("looked_up"), c=Joined("highlighted")
            )
        }
        texts, hard_in = [], defaultdict(set)
        read = self.classroom.assignments.filter(pk__in=joined)
        for pk, article, words, teachable in read.values_list(
            "pk", "article", "words", "teachable"
        ):
            counts = np.array([flag_rows([each], len(words)).sum(axis=0) for each in joined[pk]])
            is_hard = (counts[1] >= 2) & (counts[1] >= HARD_SHARE * counts[0])
            for at in np.flatnonzero(is_hard & flag_rows([teachable], len(words))[0]):
                hard_in[words[at]].add(article)
            texts.append((words, counts.T.tolist()))
        found = {word: Returning(word, each) for word, each in hard_in.items() if len(each) > 1}
        for words, by_word in texts:
            for word, (reached, looked_up, highlighted) in zip(words, by_word, strict=True):
                if row := found.get(word):
                    row.reached += reached
                    row.looked_up += looked_up
                    row.highlighted += highlighted
        return sorted(found.values(), key=lambda r: (-len(r.hard_in), -r.looked_up, r.word))

    @cached_property
    def _parts(self) -> list[_Part]:
        groups = self._attempts.values_list("member", "level", "l1")
        rows = groups.annotate(last=Max("started_at"), due=Max("assignment__due_on"), **_SUMS)
        return [_Part._make([*row[:5], Sums(*row[5:])]) for row in rows]

    def _compare_latest(self, rows: dict[int, PupilTotals]) -> None:
        latest = {
            a.pk: sums for a, sums in [t for t in self.texts if t.sums.readers > 1][-LATEST_TEXTS:]
        }
        attempts = self._attempts.counted().filter(assignment__in=latest)
        own: dict[int, list[tuple[int, int, float]]] = defaultdict(list)
        for member, text, read, looked in attempts.values_list(
            "member", "assignment", "words_read", "lookups"
        ):
            others = (latest[text].looked - looked) / max(latest[text].read - read, 1)
            own[member].append((read, looked, others * read))
        for member, texts in own.items():
            read, looked, expected = map(sum, zip(*texts, strict=True))
            if read >= LEAST_WORDS and member in rows:
                rows[member].latest_rate = 100 * looked / read
                rows[member].others_rate = 100 * expected / read


class PupilsText(NamedTuple):
    assignment: Assignment
    own: PupilRow
    whole_class: Sums
    words: list[str]


class PupilReport:
    def __init__(self, member: Member) -> None:
        self.member, self._overview = member, Overview(member.classroom)

    @cached_property
    def texts(self) -> list[PupilsText]:
        attempts = self.member.attempts.select_related("assignment").annotate(
            length=F("assignment__version__word_count")
        )
        own = {attempt.assignment_id: attempt for attempt in attempts}
        rows = []
        for assignment, sums in self._overview.texts:
            attempt = own.get(assignment.pk)
            read = 100 * attempt.words_read // attempt.length if attempt else 0
            words = _looked_up(attempt) if attempt and attempt.is_counted else []
            rows.append(PupilsText(assignment, PupilRow(self.member, attempt, read), sums, words))
        return rows

    @property
    def returning(self) -> list[tuple[str, int]]:
        """The words that they looked up in several texts, with the number of those."""
        pairs = {(word, row.assignment.article_id): 1 for row in self.texts for word in row.words}
        counts = Counter(word for word, _ in pairs)
        return [(word, count) for word, count in counts.most_common() if count > 1]


def _looked_up(attempt: Attempt) -> list[str]:
    words = attempt.assignment.words
    single = [words[at] for at in np.flatnonzero(flag_rows([attempt.looked_up], len(words))[0])]
    return single + [words_of(attempt.assignment.version_id).phrase(*s) for s in attempt.phrases]
