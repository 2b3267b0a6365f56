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
from predictors.corpora import CEFR_LEVELS
from predictors.learner import Observation
from predictors.learner.placement import estimate, level_name
from predictors.lexicon import discounts
from readassist.accounts.models import User
from readassist.annotations.aids import in_context, stored
from readassist.annotations.models import SHIPPED, Scores, unpack
from readassist.annotations.scores import shipped, shipped_scores
from readassist.annotations.synonyms import easier_synonyms
from readassist.browse.coverage import LEAST
from readassist.classrooms.models import Attempt, Classroom, Member
from readassist.classrooms.words import Words, words_of
from readassist.dictionary.explain import explain
from readassist.library.models import ArticleVersion
from readassist.reading.evidence import lemmas_of, observation
from readassist.reading.highlights import cautious_chances
from readassist.reading.models import Evidence
from readassist.reading.placement import Result, results_of
from readassist.vocabulary.choosing import Meaning, choose
from readassist.vocabulary.gaps import Gap

# With less of a text's words known, a learner cannot follow it even with a dictionary at hand.
# The model knows few beginners and flatters them, so a text's level counts too.
TOO_HARD, TOO_MANY_LEVELS = 0.90, 2
MOST_TO_TEACH, WORTH_TEACHING = 12, 0.1
_LATEST_ASSIGNMENTS = 15


class Outlook(NamedTuple):
    """`level` is the pupil's chosen one, corrected by their check. `levels_up` is to the text's."""

    member: Member
    known: float
    level: str
    levels_up: int

    @property
    def percent_known(self) -> int:
        return _percent(self.known)

    @property
    def is_too_hard(self) -> bool:
        return self.known < TOO_HARD or self.levels_up >= TOO_MANY_LEVELS


@dataclass(frozen=True)
class Forecast:
    """`chances` has a row for each member, or one for a usual learner if there are none."""

    words: Words
    outlooks: Sequence[Outlook]
    chances: Floats
    # What the middle pupil should know of the text's words.
    percent_known: int

    @property
    def members(self) -> list[Member]:
        return [outlook.member for outlook in self.outlooks]

    @property
    def shares(self) -> Floats:
        """For each word, the share of the class that should look it up."""
        mean: Floats = self.chances.mean(axis=0)
        return mean

    @property
    def too_hard_for(self) -> list[Outlook]:
        return [each for each in self.outlooks if each.is_too_hard]

    @property
    def hard_for(self) -> list[Outlook]:
        return [each for each in self.outlooks if not each.is_too_hard and each.known < LEAST]

    @property
    def manageable_for(self) -> list[Outlook]:
        return [each for each in self.outlooks if not each.is_too_hard and each.known >= LEAST]


class ToTeach(NamedTuple):
    meaning: Meaning
    sentence: Gap
    share: float
    occurrences: int
    synonyms: list[str]


def forecast(classroom: Classroom, version_id: int) -> Forecast:
    """Forecast how many of a class will look up each word, by the shipped model."""
    words, model, lemmas = words_of(version_id), shipped(), lemmas_of(version_id)
    tokens = words.document.tokens
    logits = shipped_scores(version_id) - discounts(tokens)
    members = list(classroom.members.present().by_name().select_related("pupil"))
    pupils = [member.pupil for member in members] or [User(pk=0, cefr_self=classroom.level)]
    results, histories = results_of([p.pk for p in pupils], timezone.now()), _histories(classroom)
    content = np.array([token.content for token in tokens])

    def chances(pupil: User, history: Sequence[Observation]) -> Floats:
        result = results.get(pupil.pk)
        return np.where(content, cautious_chances(model, pupil, result, logits, lemmas, history), 0)

    expected = np.array([chances(pupil, histories[pupil.pk]) for pupil in pupils])
    # A pupil who seldom clicks may have given up, so look-ups can only lower the share known.
    unknown = np.maximum(expected.sum(axis=1), [chances(pupil, []).sum() for pupil in pupils])
    known = 1 - unknown / max(sum(token.is_word for token in tokens), 1)
    given, rough = ArticleVersion.objects.values_list("article__level", "aids__cefr").get(
        pk=version_id
    )
    outlooks = [
        _outlook(member, share, results.get(member.pupil_id), given or rough)
        for member, share in zip(members, known.tolist(), strict=False)
    ]
    by_word = np.array([words.highest(row) for row in expected])
    return Forecast(words, outlooks, by_word, _percent(float(np.median(known))))


def words_to_teach(found: Forecast, aids_id: int | None) -> list[ToTeach]:
    """List the words to teach first, the hardest first, each in the sense of its sentence."""
    words, shares = found.words, found.shares * found.words.teachable()
    hardest = [
        at for at in np.argsort(-shares)[: 5 * MOST_TO_TEACH] if shares[at] >= WORTH_TEACHING
    ]
    aids, document = stored(aids_id), words.document
    rows: dict[str, ToTeach] = {}
    for word in hardest:
        span = range(at := words.telling_token(word), at + 1)
        meant = in_context(explain(document, at, at + 1), aids, span)
        if (choice := choose(document, span, meant)) and _can_be_taught(choice.meaning):
            share, count = float(shares[word]), len(words.tokens_of(word))
            row = ToTeach(choice.meaning, choice.sentence, share, count, easier_synonyms(meant))
            rows.setdefault(choice.meaning.lemma, row)  # Both words of a phrase may be hard.
        if len(rows) == MOST_TO_TEACH:
            break
    return list(rows.values())


def _can_be_taught(meaning: Meaning) -> bool:
    """A word that the dictionary lacks is mostly a misprint or from another language."""
    return bool(meaning.definition) and not meaning.is_offensive


def _outlook(member: Member, known: float, result: Result | None, text_level: str) -> Outlook:
    chosen = member.pupil.cefr_self
    level = level_name(estimate(chosen, result.likelihood)) if result else chosen
    levels_up = CEFR_LEVELS.index(text_level or level) - CEFR_LEVELS.index(level)
    return Outlook(member, known, level, levels_up)


def _percent(known: float) -> int:
    """Rounded down, so that 94.6 is not shown as the 95 that would be enough."""
    return min(int(100 * known), 99)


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
