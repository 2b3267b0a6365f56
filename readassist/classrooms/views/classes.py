"""Someone's classes, a class's first page, and its settings."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from readassist.accounts.access import signed_in
from readassist.accounts.models import TEACHING_ROLES
from readassist.classrooms.access import ACTION, FORM, PAGE, for_teachers
from readassist.classrooms.forms.classes import ClassForm, CoTeacherForm
from readassist.classrooms.models import Classroom, Member
from readassist.classrooms.reports.overview import Overview
from readassist.classrooms.reports.quizzes import with_marks


@require_http_methods(FORM)
def classes(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), ClassForm(request.POST or None)
    if request.method == "POST" and not user.can_teach:
        raise Http404
    if form.is_valid():
        with transaction.atomic():
            form.instance.is_simulated = user.is_simulated
            form.save().teachers.add(user)
        return redirect("pupils", form.instance.pk)
    size = Count("members", filter=Q(members__left_at=None))
    context = {
        "form": form,
        "taught": Classroom.objects.taught_by(user)
        .annotate(size=size)
        .order_by("is_archived", "name"),
        "memberships": Member.objects.studying(user).select_related("classroom").order_by("pk"),
    }
    return render(request, "classrooms/classes.html", context)


@for_teachers(PAGE)
def front(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    context = {
        "classroom": classroom,
        "texts": Overview(classroom).texts[::-1],
        "size": classroom.members.present().count(),
        "quizzes": with_marks(classroom.quizzes.all()),
    }
    return render(request, "classrooms/front.html", context)


@for_teachers(FORM)
@transaction.atomic
def settings(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    # Its own copy, so that the heading does not show a name that was refused.
    own = Classroom.objects.select_for_update(no_key=True).get(pk=classroom.pk)
    form = ClassForm(request.POST or None, instance=own)
    if form.is_valid():
        form.save()
        messages.success(request, _("The class is saved."))
        return redirect("class-settings", classroom.pk)
    return _settings_page(request, classroom, form=form)


@for_teachers(ACTION, even_if_archived=True)
def archive(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    classroom.is_archived = "restore" not in request.POST
    classroom.save(update_fields=["is_archived"])
    return redirect("class-settings", classroom.pk)


@for_teachers(ACTION)
def add_teacher(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    form = CoTeacherForm(classroom, request.POST)
    if not form.is_valid():
        return _settings_page(request, classroom, teacher_form=form)
    classroom.teachers.add(form.teacher)
    messages.success(request, _("%s now teaches this class too.") % form.teacher.username)
    return redirect("class-settings", classroom.pk)


@for_teachers(ACTION, even_if_archived=True)
@transaction.atomic
def remove_teacher(request: HttpRequest, classroom: Classroom, user_id: int) -> HttpResponse:
    Classroom.objects.select_for_update(no_key=True).get(pk=classroom.pk)
    teacher = get_object_or_404(classroom.teachers, pk=user_id)
    if classroom.teachers.filter(role__in=TEACHING_ROLES).exclude(pk=user_id).exists():
        classroom.teachers.remove(teacher)
        if teacher == request.user:
            return redirect("classes")
    else:
        messages.error(request, _("A class needs a teacher. You can archive it instead."))
    return redirect("class-settings", classroom.pk)


def _settings_page(request: HttpRequest, classroom: Classroom, **forms: object) -> HttpResponse:
    context = {
        "classroom": classroom,
        "form": ClassForm(instance=classroom),
        "teacher_form": CoTeacherForm(classroom),
        "teachers": classroom.teachers.order_by("username"),
    }
    return render(request, "classrooms/settings.html", context | forms)
