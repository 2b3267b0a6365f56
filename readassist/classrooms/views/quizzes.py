"""Tests, for teachers."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from readassist.classrooms.access import ACTION, FORM, PAGE, for_teachers
from readassist.classrooms.formats import gift
from readassist.classrooms.forms.quizzes import QuizForm
from readassist.classrooms.models import Classroom, Quiz
from readassist.classrooms.quizzes import DraftQuiz
from readassist.classrooms.reports.quizzes import QuizReport
from readassist.downloads import download, file_stem


@for_teachers(ACTION)
def make(
    request: HttpRequest, classroom: Classroom, assignment_id: int | None = None
) -> HttpResponse:
    assignment = (
        get_object_or_404(classroom.assignments, pk=assignment_id) if assignment_id else None
    )
    title = (
        _("Words from “%s”") % assignment.title if assignment else _("Words from our latest texts")
    )
    quiz = classroom.quizzes.create(assignment=assignment, title=Truncator(title).chars(300))
    DraftQuiz.submit(quiz.pk, request.user.pk)
    return redirect("test", classroom.pk, quiz.pk)


@for_teachers(PAGE)
def show(request: HttpRequest, classroom: Classroom, quiz_id: int) -> HttpResponse:
    """Show a test. The page polls itself until the worker has written the questions."""
    quiz = get_object_or_404(classroom.quizzes, pk=quiz_id)
    if "HX-Request" in request.headers:
        return HttpResponseClientRefresh() if quiz.is_drafted else HttpResponse(status=204)
    context = {
        "classroom": classroom,
        "quiz": quiz,
        "report": QuizReport(quiz),
        "is_locked": quiz.submissions.exists(),
        "answering": classroom.members.present().filter(sittings__quiz=quiz).by_name(),
        "missing": classroom.members.present().exclude(submissions__quiz=quiz).by_name(),
    }
    return render(request, "classrooms/test.html", context)


@for_teachers(FORM)
@transaction.atomic
def edit(request: HttpRequest, classroom: Classroom, quiz_id: int) -> HttpResponse:
    # The lock keeps out another edit, and a pupil who is handing in.
    drafted = classroom.quizzes.filter(is_drafted=True).select_for_update(no_key=True)
    quiz = get_object_or_404(drafted, pk=quiz_id)
    form = QuizForm(quiz, request.POST or None)
    if form.is_valid():
        form.save()
        messages.success(request, _("The test is saved."))
        return redirect("test", classroom.pk, quiz.pk)
    context = {"classroom": classroom, "quiz": quiz, "form": form, "questions": form.questions}
    return render(request, "classrooms/edit_test.html", context)


@for_teachers(ACTION)
def open_or_close(request: HttpRequest, classroom: Classroom, quiz_id: int) -> HttpResponse:
    quiz = _drafted(classroom, quiz_id)
    quiz.is_open = "close" not in request.POST and quiz.questions.exists()
    quiz.save(update_fields=["is_open"])
    return redirect("test", classroom.pk, quiz.pk)


@for_teachers(ACTION)
def delete(request: HttpRequest, classroom: Classroom, quiz_id: int) -> HttpResponse:
    get_object_or_404(classroom.quizzes, pk=quiz_id).delete()
    messages.success(request, _("The test is deleted."))
    return redirect("class", classroom.pk)


@for_teachers(PAGE)
def printable(request: HttpRequest, classroom: Classroom, quiz_id: int) -> HttpResponse:
    quiz = _drafted(classroom, quiz_id)
    context = {"classroom": classroom, "quiz": quiz, "questions": list(quiz.questions.all())}
    return render(request, "classrooms/print_test.html", context)


@for_teachers(PAGE)
def as_gift(request: HttpRequest, classroom: Classroom, quiz_id: int) -> HttpResponse:
    quiz = _drafted(classroom, quiz_id)
    questions = [
        gift.Question(each.before, each.answer, each.after, each.distractors)
        for each in quiz.questions.all()
    ]
    content = gift.write_gift(quiz.title, questions).encode()
    return download(content, f"{file_stem(quiz.title, 'gift')}.txt")


def _drafted(classroom: Classroom, quiz_id: int) -> Quiz:
    return get_object_or_404(classroom.quizzes, pk=quiz_id, is_drafted=True)
