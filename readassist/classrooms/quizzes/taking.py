"""Handing a test in."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from predictors.errors import InputError
from readassist.classrooms.models import Member, Question, Quiz, Submission
from readassist.forms import digest


@transaction.atomic
def hand_in(quiz: Quiz, member: Member, answers: Mapping[str, object], edition: str) -> Submission:
    """`answers` are by question id. The first time counts, and a repeat changes nothing."""
    # An edit takes the same lock, so no answer is marked against a question that has changed.
    quiz = Quiz.objects.select_for_update(no_key=True).get(pk=quiz.pk)
    questions = list(quiz.questions.all())
    if edition != edition_of(questions):
        raise InputError(_("Your teacher has just changed this test. Please check your answers."))
    given = [(question, answers.get(str(question.pk))) for question in questions]
    chosen = [str(answer) if answer in question.options else "" for question, answer in given]
    right = sum(answer == question.answer for question, answer in given)
    marks = {"chosen": chosen, "right": right, "asked": len(questions), "is_late": not quiz.is_open}
    quiz.sittings.filter(member=member).delete()
    return quiz.submissions.get_or_create(member=member, defaults=marks)[0]


def edition_of(questions: Sequence[Question]) -> str:
    """Stand for the questions as a pupil sees them, which says nothing of the answers."""
    return digest([(each.pk, each.sentence, each.options) for each in questions])
