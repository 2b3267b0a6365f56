"""One pupil's work in one class."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np
from django.db.models import F

from readassist.classrooms.models import Assignment, Attempt, Member
from readassist.classrooms.reports.assignment import PupilRow
from readassist.classrooms.reports.overview import Overview, Sums
from readassist.classrooms.words import flag_rows, words_of


class TextRow(NamedTuple):
    assignment: Assignment
    own: PupilRow
    whole_class: Sums
    words: list[str]


class PupilReport:
    def __init__(self, member: Member) -> None:
        self.member, self._overview = member, Overview(member.classroom)

    @cached_property
    def texts(self) -> list[TextRow]:
        attempts = self.member.attempts.select_related("assignment").annotate(
            length=F("assignment__version__word_count")
        )
        own = {attempt.assignment_id: attempt for attempt in attempts}
        rows = []
        for assignment, sums in self._overview.texts:
            attempt = own.get(assignment.pk)
            read = 100 * attempt.words_read // attempt.length if attempt else 0
            words = _looked_up(attempt) if attempt and attempt.is_counted else []
            rows.append(TextRow(assignment, PupilRow(self.member, attempt, read), sums, words))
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
