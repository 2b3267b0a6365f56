"""How hard a text will be for a class.

It draws on levels, placement checks and this class's assignments. A pupil's other reading is kept
out, and with it the estimated level and the word list, which are made from that reading.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.utils import timezone

from predictors.arrays import Floats
from predictors.lexicon.everyday import discounts
from predictors.lookup.personal import Observation
from readassist.accounts.models import User
from readassist.aids import serving
from readassist.aids.synonyms import easier_synonyms
from readassist.classrooms.models import Attempt, Classroom, Member
from readassist.classrooms.words import Words, words_of
from readassist.dictionary.explain import explain
from readassist.placement.results import results_of
from readassist.reading.evidence import lemmas_of, observation
from readassist.reading.models import Evidence
from readassist.reading.predicting import cautious_chances
from readassist.scoring.models import SHIPPED, Scores, unpack
from readassist.scoring.serving import shipped, shipped_scores
from readassist.shelf.coverage import LEAST
from readassist.vocabulary.choosing import Meaning, choose
from readassist.vocabulary.gaps import Gap

# With less of a text's words known, a learner cannot follow it even with a dictionary at hand.
TOO_HARD = 0.90
MOST_TO_TEACH, WORTH_TEACHING = 12, 0.15
_LATEST_ASSIGNMENTS = 15


class Outlook(NamedTuple):
    member: Member
    known: float

    @property
    def percent_known(self) -> int:
        """Rounded down, so that 94.6 is not shown as the 95 that would be enough."""
        return min(int(100 * self.known), 99)


@dataclass(frozen=True)
class Forecast:
    """`chances` has a row for each member, or one for a usual learner if there are none."""

    words: Words
    members: Sequence[Member]
    chances: Floats
    known: Floats

    @property
    def shares(self) -> Floats:
        """For each word, the share of the class that should look it up."""
        mean: Floats = self.chances.mean(axis=0)
        return mean

    @property
    def percent_known(self) -> int:
        return min(int(100 * np.median(self.known)), 99)

    @property
    def too_hard_for(self) -> list[Outlook]:
        return self._between(-np.inf, TOO_HARD)

    @property
    def hard_for(self) -> list[Outlook]:
        return self._between(TOO_HARD, LEAST)

    @property
    def manageable_for(self) -> list[Outlook]:
        return self._between(LEAST, np.inf)

    def _between(self, low: float, high: float) -> list[Outlook]:
        outlooks = map(Outlook, self.members, self.known.tolist())
        return sorted((o for o in outlooks if low <= o.known < high), key=lambda o: o.known)


class ToTeach(NamedTuple):
    meaning: Meaning
    sentence: Gap
    share: float
    occurrences: int
    synonyms: list[str]


def forecast(classroom: Classroom, version_id: int) -> Forecast:
    """By the shipped model, like the library's share of words known."""
    words, model, lemmas = words_of(version_id), shipped(), lemmas_of(version_id)
    tokens = words.document.tokens
    logits = shipped_scores(version_id) - discounts(tokens)
    members = list(classroom.members.present().by_name().select_related("pupil"))
    pupils = [member.pupil for member in members] or [User(pk=0, cefr_self=classroom.level)]
    results, histories = results_of([p.pk for p in pupils], timezone.now()), _histories(classroom)
    by_token = np.array(
        [
            cautious_chances(model, p, results.get(p.pk), logits, lemmas, histories[p.pk])
            for p in pupils
        ]
    ) * [token.content for token in tokens]
    known = 1 - by_token.sum(axis=1) / max(sum(token.is_word for token in tokens), 1)
    return Forecast(words, members, np.array([words.highest(row) for row in by_token]), known)


def words_to_teach(found: Forecast, aids_id: int | None) -> list[ToTeach]:
    """The hardest first, each in the sense of its sentence."""
    words, shares = found.words, found.shares * found.words.teachable()
    hardest = [at for at in np.argsort(-shares)[:MOST_TO_TEACH] if shares[at] >= WORTH_TEACHING]
    aids, document = serving.stored(aids_id), words.document
    rows: dict[str, ToTeach] = {}
    for word in hardest:
        span = range(at := words.telling_token(word), at + 1)
        meant = serving.in_context(explain(document, at, at + 1), aids, span)
        if (choice := choose(document, span, meant)) and not choice.meaning.is_offensive:
            share, count = float(shares[word]), len(words.tokens_of(word))
            row = ToTeach(choice.meaning, choice.sentence, share, count, easier_synonyms(meant))
            rows.setdefault(choice.meaning.lemma, row)  # Both words of a phrase may be hard.
    return list(rows.values())


def _histories(classroom: Classroom) -> dict[int, list[Observation]]:
    """Each pupil's readings of the class's latest assignments, oldest first."""
    latest = list(
        classroom.assignments.order_by("-pk").values_list("version", flat=True)[
            :_LATEST_ASSIGNMENTS
        ]
    )
    scores = Scores.objects.filter(version__in=latest, model__built_in=SHIPPED).order_by("model")
    logits = {version: unpack(data) for version, data in scores.values_list("version", "logits")}
    attempts = Attempt.objects.reported(classroom).filter(assignment__version__in=latest)
    rows = Evidence.objects.filter(reading__in=attempts.values("reading")).order_by("reading")
    histories: dict[int, list[Observation]] = defaultdict(list)
    for pupil, version, *arrays in rows.values_list(
        "learner", "version", "labels", "lemmas", "highlighted"
    ):
        histories[pupil].append(observation(logits[version], *arrays))
    return histories
