"""A pupil's side: joining, the class's page, assignments and tests."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import (
    require_GET,
    require_http_methods,
    require_POST,
    require_safe,
)

from predictors.errors import InputError
from readassist.accounts import codes
from readassist.accounts.access import signed_in
from readassist.classrooms import enrolling
from readassist.classrooms.access import FORM, own_membership
from readassist.classrooms.assigning import open_assignment
from readassist.classrooms.forms.classes import JoinForm
from readassist.classrooms.models import Assignment, Classroom, Member, Quiz
from readassist.classrooms.quizzes import edition_of, hand_in
from readassist.forms import search_text
from readassist.limits import rates
from readassist.limits.middleware import address_of, browser_of
from readassist.limits.rates import Rate, guessing
from readassist.reading.views.reader import as_it_was, reader_context


@login_not_required
@require_http_methods(FORM)
def join(request: HttpRequest, code: str = "") -> HttpResponse:
    """Let someone join a class by its code.

    Whoever has the code may learn the class's name, before they have an account.
    """
    code = codes.as_issued(code or search_text(request, "code"))
    classroom = _class_with(request, code) if code else None
    if classroom is None:
        return render(request, "classrooms/join.html", {"code": code}, status=404 if code else 200)
    form = JoinForm(request.POST or None)
    if request.user.is_authenticated:
        pupil = signed_in(request)
        form.initial["name"] = pupil.memberships.values_list("name", flat=True).last()
        if Member.objects.studying(pupil).filter(classroom=classroom).exists():
            return redirect("studying", classroom.pk)
        if form.is_valid():
            try:
                enrolling.join(classroom, pupil, form.cleaned_data["name"])
                return redirect("studying", classroom.pk)
            except InputError as error:
                form.add_error(None, str(error))
    return render(request, "classrooms/join.html", {"classroom": classroom, "form": form})


@require_safe
def studying(request: HttpRequest, classroom_id: int) -> HttpResponse:
    member = own_membership(request, classroom_id)
    assignments = Assignment.objects.set_for(member.pupil).filter(classroom=classroom_id)
    attempts = {attempt.assignment_id: attempt for attempt in member.attempts.all()}
    marks = {each.quiz_id: each for each in member.submissions.all()}
    quizzes = Quiz.objects.set_for(member.pupil).filter(classroom=classroom_id).order_by("-pk")
    context = {
        "member": member,
        "classroom": member.classroom,
        "teachers": member.classroom.teachers.order_by("username"),
        "texts": [(a, attempts.get(a.pk)) for a in assignments.brief().in_order().reverse()],
        "quizzes": [(quiz, marks.get(quiz.pk)) for quiz in quizzes],
    }
    return render(request, "classrooms/studying.html", context)


@require_POST
def leave(request: HttpRequest, classroom_id: int) -> HttpResponse:
    member = own_membership(request, classroom_id)
    if member.is_managed:
        raise Http404
    enrolling.take_out(member, by_teacher=False)
    messages.success(request, _("You have left %s.") % member.classroom.name)
    return redirect("classes")


@require_GET
def read(request: HttpRequest, assignment_id: int) -> HttpResponse:
    assignments = Assignment.objects.set_for(signed_in(request)).brief()
    assignment = get_object_or_404(assignments, pk=assignment_id)
    member = own_membership(request, assignment.classroom_id)
    article = as_it_was(assignment.version_id)
    context = reader_context(article, *open_assignment(member, assignment)) | {
        "assignment": assignment,
        "classroom": member.classroom,
        "highlights_on": assignment.has_highlights,
        "has_no_highlights": not assignment.has_highlights,
    }
    return render(request, "classrooms/reader.html", context)


@require_http_methods(FORM)
def take_test(request: HttpRequest, quiz_id: int) -> HttpResponse:
    quiz = get_object_or_404(Quiz.objects.set_for(signed_in(request)), pk=quiz_id)
    member = own_membership(request, quiz.classroom_id)
    if request.method == "POST":
        try:
            hand_in(quiz, member, request.POST.dict(), request.POST.get("edition", ""))
            return redirect("take-test", quiz.pk)
        except InputError as error:
            messages.error(request, str(error))
    questions, submission = list(quiz.questions.all()), member.submissions.filter(quiz=quiz).first()
    if not submission:
        quiz.sittings.get_or_create(member=member)
    context = {
        "quiz": quiz,
        "questions": questions,
        "edition": edition_of(questions),
        "ticked": {each.pk: request.POST.get(str(each.pk)) for each in questions},
        "submission": submission,
        "marked": submission and list(zip(questions, submission.chosen, strict=True)),
    }
    return render(request, "classrooms/take_test.html", context)


def _class_with(request: HttpRequest, code: str) -> Classroom | None:
    """Whoever is signed in answers only for their own wrong codes."""
    turns: list[tuple[Rate, object]] = [(rates.JOIN_CODES, request.user.pk)]
    if not request.user.is_authenticated:
        turns = [
            (rates.JOIN_CODES, browser_of(request).id),
            (rates.STRANGERS_JOIN_CODES, address_of(request)),
        ]
    with guessing(*turns) as guess:
        classroom = Classroom.objects.joinable().filter(code=code).first()
        guess.is_right = classroom is not None
    return classroom
