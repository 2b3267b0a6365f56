"""Who may see what: a class's pages, and what being in a class opens in the library."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from django.contrib import messages
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from readassist.accounts.access import signed_in
from readassist.accounts.models import User
from readassist.classrooms.models import Assignment, Classroom, Member
from readassist.library.models import Article, ArticleQuerySet, Visibility

PAGE, ACTION, FORM = ["GET", "HEAD"], ["POST"], ["GET", "HEAD", "POST"]

ClassView = Callable[Concatenate[HttpRequest, Classroom, ...], HttpResponse]


def for_teachers(
    methods: list[str], *, even_if_archived: bool = False
) -> Callable[[ClassView], Callable[..., HttpResponse]]:
    """Give a view the class in its address. An archived class can be read but not changed."""

    def decorator(inner: ClassView) -> Callable[..., HttpResponse]:
        @require_http_methods(methods)
        @wraps(inner)
        def view(request: HttpRequest, classroom_id: int, **arguments: Any) -> HttpResponse:
            classes = Classroom.objects.taught_by(signed_in(request))
            classroom = get_object_or_404(classes, pk=classroom_id)
            if request.method == "POST" and classroom.is_archived and not even_if_archived:
                messages.error(request, _("This class is archived. Bring it back to change it."))
                return redirect("class-settings", classroom.pk)
            return inner(request, classroom, **arguments)

        return view

    return decorator


def member_of(classroom: Classroom, member_id: int) -> Member:
    return get_object_or_404(classroom.members.present().select_related("pupil"), pk=member_id)


def own_membership(request: HttpRequest, classroom_id: int) -> Member:
    members = Member.objects.studying(signed_in(request)).select_related("classroom", "pupil")
    return get_object_or_404(members, classroom=classroom_id)


def usable_texts(teacher: User, classroom: Classroom) -> ArticleQuerySet:
    """Return the texts that a teacher may assign.

    Not all that they can see: a text that they were set as a pupil is another teacher's.
    """
    is_ours = Q(owner=teacher) | Q(pk__in=classroom.assignments.values("article"))
    is_usable = Q(visibility=Visibility.PUBLIC) | (Q(visibility=Visibility.CLASSES) & is_ours)
    return Article.objects.visible_to(teacher).on_shelf().filter(is_usable)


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
    """Pick the articles that were assigned to a pupil.

    By version, since the library shows a text as it is now and not as it was assigned.
    """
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
