"""Fetching what a page is about, for someone who may see it. Anyone else gets a 404."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from readassist.accounts.access import signed_in
from readassist.accounts.models import User
from readassist.classrooms.models import Classroom, Member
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
    """Not all that they can see: a text that they were set as a pupil is another teacher's."""
    is_ours = Q(owner=teacher) | Q(pk__in=classroom.assignments.values("article"))
    is_usable = Q(visibility=Visibility.PUBLIC) | (Q(visibility=Visibility.CLASSES) & is_ours)
    return Article.objects.visible_to(teacher).on_shelf().filter(is_usable)
