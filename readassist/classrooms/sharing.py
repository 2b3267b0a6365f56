"""What being in a class changes in the library and the reader."""

from typing import Any

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from readassist.classrooms.models import Assignment, Classroom, Member
from readassist.library.models import Visibility


def assigned_to_pupil(user_id: int) -> QuerySet[Assignment, Any]:
    """List the versions assigned to a pupil.

    An archived class's count too, so that the words collected there keep their sentences.
    """
    classes = Member.objects.present().filter(pupil=user_id).values("classroom")
    return Assignment.objects.filter(classroom__in=classes).values("version")


def assigned_by_colleagues(user_id: int) -> Q:
    classes = Classroom.objects.taught_by(user_id)
    return Q(pk__in=Assignment.objects.filter(classroom__in=classes).values("article"))


def set_for_pupil(user_id: int) -> Q:
    """By version, since the library shows a text as it is now and not as it was assigned."""
    return Q(current_version__in=Assignment.objects.set_for(user_id).values("version"))


def assignment_of_article(user_id: int) -> Coalesce:
    """Homework that is found in the library is done there. A teacher's text is only read so."""
    unfinished = Assignment.objects.unfinished_by(user_id)
    of_a_teacher = Assignment.objects.set_for(user_id).filter(
        article__visibility=Visibility.CLASSES
    )
    return Coalesce(
        *(
            Subquery(each.filter(article=OuterRef("pk")).values("pk")[:1])
            for each in (unfinished, of_a_teacher.order_by("-pk"))
        )
    )
