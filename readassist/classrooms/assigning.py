"""Setting a text for a class, and a pupil opening it."""

from datetime import date

from django.db import transaction

from readassist.annotations.models import pack
from readassist.annotations.pipeline import PrepareArticle
from readassist.classrooms.forecasting import forecast
from readassist.classrooms.models import Assignment, Attempt, Classroom, Member, Prediction
from readassist.classrooms.words import bitmap
from readassist.library.models import Article
from readassist.reading.models import Reading
from readassist.reading.opening import SoFar, open_article
from readassist.reading.seams import Terms


@transaction.atomic
def assign(
    classroom: Classroom, article: Article, due_on: date, *, has_highlights: bool
) -> Assignment:
    """Freeze the text and its forecast. Assigning the same text again changes nothing."""
    assert article.current_version_id
    found = forecast(classroom, article.current_version_id)
    assignment, is_new = classroom.assignments.get_or_create(
        version_id=article.current_version_id,
        defaults={
            "article": article,
            "title": article.title,
            "due_on": due_on,
            "has_highlights": has_highlights,
            "words": list(found.words.names),
            "teachable": bitmap(found.words.teachable()),
            "forecast": pack(found.shares),
        },
    )
    if is_new:
        teacher = classroom.teachers.values_list("pk", flat=True).first()
        PrepareArticle.submit(article.current_version_id, teacher)
        Prediction.objects.bulk_create(
            Prediction(assignment=assignment, member=member, chances=pack(chances))
            for member, chances in zip(found.members, found.chances, strict=False)
        )
    return assignment


@transaction.atomic
def open_assignment(member: Member, assignment: Assignment) -> tuple[Reading, SoFar]:
    # A second tab waits here, and then carries on with the same reading.
    Member.objects.select_for_update(no_key=True).get(pk=member.pk)
    terms = Terms(assignment.version_id, assignment.has_highlights, assignment.conditions)
    reading, so_far = open_article(member.pupil, assignment.article, terms)
    earlier = Attempt.objects.filter(assignment=assignment, member=member).first()
    if earlier is None or earlier.is_too_fast:
        Attempt(
            pk=earlier.pk if earlier else None,
            assignment=assignment,
            member=member,
            reading=reading,
            is_second_try=earlier is not None,
            level=reading.cefr_self,
            l1=reading.l1,
            started_at=reading.started_at,
        ).save()
    return reading, so_far
