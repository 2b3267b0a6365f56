"""What being in a class changes in the library and the reader."""

from django.db.models import OuterRef, Q, Subquery

from readassist.classrooms.models import Assignment, Classroom, Member


def assigned_to_pupil(user_id: int) -> Q:
    """An archived class's too, so that the words collected there keep their sentences."""
    classes = Member.objects.present().filter(pupil=user_id).values("classroom")
    return Q(pk__in=Assignment.objects.filter(classroom__in=classes).values("article"))


def assigned_by_colleagues(user_id: int) -> Q:
    classes = Classroom.objects.taught_by(user_id)
    return Q(pk__in=Assignment.objects.filter(classroom__in=classes).values("article"))


def set_for_pupil(user_id: int) -> Q:
    """By version, since the library shows a text as it is now and not as it was assigned."""
    return Q(current_version__in=Assignment.objects.set_for(user_id).values("version"))


def unfinished_assignment(user_id: int) -> Subquery:
    """So that a pupil who finds their homework in the library does it there."""
    unfinished = Assignment.objects.unfinished_by(user_id).filter(article=OuterRef("pk"))
    return Subquery(unfinished.values("pk")[:1])
