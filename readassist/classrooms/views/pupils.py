"""A class's pupils, for its teachers."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from predictors.errors import InputError
from readassist.accounts.access import signed_in
from readassist.accounts.models import User
from readassist.classrooms import enrolling
from readassist.classrooms.access import ACTION, FORM, for_teachers
from readassist.classrooms.enrolling import Card
from readassist.classrooms.formats.roster import MOST_BYTES
from readassist.classrooms.forms.classes import PupilForm, RosterForm
from readassist.classrooms.models import Classroom, Member
from readassist.classrooms.models.classes import MemberQuerySet, new_join_code
from readassist.classrooms.reports.pictures import rate_chart
from readassist.classrooms.reports.pupil import PupilReport
from readassist.limits import rates
from readassist.limits.sizes import takes_a_file


@takes_a_file(MOST_BYTES)
@for_teachers(FORM)
def pupils(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    if request.method == "POST":
        rates.LISTS.spend(request.user.pk)
    form = RosterForm(request.POST, request.FILES) if request.method == "POST" else RosterForm()
    if form.is_valid():
        try:
            return _enrol(request, classroom, form)
        except InputError as error:
            form.add_error(None, str(error))
    context = {
        "classroom": classroom,
        "form": form,
        "link": request.build_absolute_uri(reverse("join", args=[classroom.code])),
        "members": classroom.members.present().by_name().select_related("pupil"),
        "removed": classroom.members.filter(was_removed=True).by_name(),
        "never_signed_in": _never_signed_in(classroom).count(),
    }
    return render(request, "classrooms/pupils.html", context)


@for_teachers(ACTION)
def change_code(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    classroom.code, classroom.is_joinable = new_join_code(), "close" not in request.POST
    classroom.save(update_fields=["code", "is_joinable"])
    return redirect("pupils", classroom.pk)


@for_teachers(FORM)
def cards(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    if request.method == "POST":
        return _show(request, classroom, enrolling.new_cards(_never_signed_in(classroom)))
    context = {
        "classroom": classroom,
        "cards": [*map(Card._make, request.session.pop(f"cards:{classroom.pk}", []))],
        "site": request.build_absolute_uri(reverse("sign-in")),
    }
    return render(request, "classrooms/cards.html", context)


@for_teachers(FORM)
def pupil(request: HttpRequest, classroom: Classroom, member_id: int) -> HttpResponse:
    member = _member(classroom, member_id)
    form = PupilForm(member, request.POST or None)
    if form.is_valid():
        form.save()
        messages.success(request, _("The pupil is saved."))
        return redirect("pupil", classroom.pk, member.pk)
    report = PupilReport(member)
    context = {
        "classroom": classroom,
        "member": member,
        "form": form,
        "report": report,
        "chart": rate_chart([(row.assignment, row.own.rate) for row in report.texts]),
        "submissions": member.submissions.select_related("quiz").order_by("-pk"),
    }
    return render(request, "classrooms/pupil.html", context)


@for_teachers(ACTION)
def reset_password(request: HttpRequest, classroom: Classroom, member_id: int) -> HttpResponse:
    if not (new := enrolling.new_cards([_member(classroom, member_id)])):
        raise Http404
    return _show(request, classroom, new)


@for_teachers(ACTION)
def remove(request: HttpRequest, classroom: Classroom, member_id: int) -> HttpResponse:
    enrolling.take_out(member := _member(classroom, member_id), by_teacher=True)
    messages.success(request, _("%s is no longer in this class.") % member.name)
    return redirect("pupils", classroom.pk)


@for_teachers(ACTION)
def bring_back(request: HttpRequest, classroom: Classroom, member_id: int) -> HttpResponse:
    try:
        enrolling.bring_back(get_object_or_404(classroom.members, pk=member_id, was_removed=True))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("pupils", classroom.pk)


@for_teachers(FORM, even_if_archived=True)
def guardians(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    """Only the boxes that the teacher changed count, since a colleague may have changed others."""
    members = classroom.members.by_name().select_related("pupil")
    agreed = User.objects.with_guardians_consent().filter(memberships__classroom=classroom)
    agreed_ids = set(agreed.values_list("pk", flat=True))
    # A guardian can still take a yes back after the pupil has left.
    listed = [
        each
        for each in members
        if each.pupil_id in agreed_ids or not (each.left_at or each.pupil.is_of_age)
    ]
    if request.method == "POST":
        before, after = set(request.POST.getlist("was")), set(request.POST.getlist("agreed"))
        for member in listed:
            if str(member.pk) in before ^ after:
                member.pupil.record_guardians_answer(str(member.pk) in after, signed_in(request))
        messages.success(request, _("The guardians’ answers are saved."))
        return redirect("guardians", classroom.pk)
    rows = [(member, member.pupil_id in agreed_ids) for member in listed]
    return render(request, "classrooms/guardians.html", {"classroom": classroom, "rows": rows})


def _member(classroom: Classroom, member_id: int) -> Member:
    return get_object_or_404(classroom.members.present().select_related("pupil"), pk=member_id)


def _never_signed_in(classroom: Classroom) -> MemberQuerySet:
    own = classroom.members.present().filter(made_the_account=True, pupil__last_login=None)
    return own.by_name().select_related("pupil")


def _enrol(request: HttpRequest, classroom: Classroom, form: RosterForm) -> HttpResponse:
    roster = form.cleaned_data["roster"]
    new = enrolling.enrol(classroom, roster.pupils, under_16=form.cleaned_data["under_16"])
    added = {card.name for card in new}
    present = {each.name.casefold() for each in classroom.members.present()}
    skipped = [each.name for each in roster.pupils if each.name not in added]
    if known := [name for name in skipped if name.casefold() in present]:
        message = _("Already in the class, and left as they are: %s.")
        messages.info(request, message % ", ".join(known))
    if removed := [name for name in skipped if name not in known]:
        message = _("Removed earlier, and not added: %s. You can bring them back under Pupils.")
        messages.info(request, message % ", ".join(removed))
    for note in roster.notes:
        messages.info(request, note)
    return _show(request, classroom, new) if new else redirect("pupils", classroom.pk)


def _show(request: HttpRequest, classroom: Classroom, new: list[Card]) -> HttpResponse:
    """On a page of its own, so that loading it again changes no password."""
    request.session[f"cards:{classroom.pk}"] = new
    return redirect("cards", classroom.pk)
