"""A class's pupils, for its teachers."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from predictors.errors import InputError
from readassist.accounts import passwords
from readassist.accounts.access import signed_in
from readassist.accounts.models import User, of_age
from readassist.classrooms import enrolling
from readassist.classrooms.access import ACTION, FORM, for_teachers, member_of
from readassist.classrooms.enrolling import Card
from readassist.classrooms.formats.roster import MOST_BYTES, Pupil
from readassist.classrooms.forms.classes import NamesakesForm, PupilForm, RosterForm
from readassist.classrooms.models import Classroom
from readassist.classrooms.models.classes import MemberQuerySet, new_join_code
from readassist.classrooms.reports.overview import PupilReport
from readassist.classrooms.reports.pictures import rate_chart
from readassist.forms import ticks_changed
from readassist.limits import rates
from readassist.limits.middleware import takes_a_file


@takes_a_file(MOST_BYTES)
@for_teachers(FORM)
def pupils(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    if request.method == "POST":
        rates.LISTS.spend(request.user.pk)
    form = RosterForm(request.POST, request.FILES) if request.method == "POST" else RosterForm()
    if form.is_valid():
        roster, under_16 = form.cleaned_data["roster"], form.cleaned_data["under_16"]
        for note in roster.notes:
            messages.info(request, note)
        if enrolling.namesakes(classroom, roster.pupils, signed_in(request)):
            request.session[f"roster:{classroom.pk}"] = [roster.pupils, under_16]
            return redirect("namesakes", classroom.pk)
        try:
            return _enrol(request, classroom, roster.pupils, under_16, {})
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


@for_teachers(FORM)
def namesakes(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    """Finish a roster that has names with an account already."""
    if (waiting := request.session.get(key := f"roster:{classroom.pk}")) is None:
        messages.error(
            request, _("No list is waiting. Please check who is here, and add the rest.")
        )
        return redirect("pupils", classroom.pk)
    roster, under_16 = [Pupil(*row) for row in waiting[0]], waiting[1]
    found = enrolling.namesakes(classroom, roster, signed_in(request))
    form = NamesakesForm(found, request.POST or None)
    if form.is_valid():
        try:
            response = _enrol(request, classroom, roster, under_16, form.accounts())
            del request.session[key]
            return response
        except InputError as error:
            form.add_error(None, str(error))
    return render(request, "classrooms/namesakes.html", {"classroom": classroom, "form": form})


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
    member = member_of(classroom, member_id)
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


@for_teachers(ACTION, even_if_archived=True)
def reset_password(request: HttpRequest, classroom: Classroom, member_id: int) -> HttpResponse:
    if not (new := enrolling.new_cards([member_of(classroom, member_id)])):
        raise Http404
    return _show(request, classroom, new)


@for_teachers(ACTION)
def unlock(request: HttpRequest, classroom: Classroom, member_id: int) -> HttpResponse:
    passwords.unlock((member := member_of(classroom, member_id)).pupil)
    messages.success(request, _("%s can try their password again now.") % member.name)
    return redirect("pupil", classroom.pk, member.pk)


@for_teachers(ACTION)
def remove(request: HttpRequest, classroom: Classroom, member_id: int) -> HttpResponse:
    enrolling.take_out(member := member_of(classroom, member_id), by_teacher=True)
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
    """Show and record guardians' consent.

    Only the boxes that the teacher changed count, since a colleague may have changed others.
    """
    members = classroom.members.by_name().select_related("pupil")
    agreed = User.objects.with_guardians_consent().filter(memberships__classroom=classroom)
    agreed_ids = set(agreed.values_list("pk", flat=True))
    # A guardian can still take a yes back after the pupil has left.
    children = members.present().exclude(pupil__in=User.objects.filter(of_age()))
    listed = children | members.filter(pupil__in=agreed)
    if request.method == "POST":
        changed = ticks_changed(request, "agreed")
        for member in listed:
            if (answer := changed.get(str(member.pk))) is not None:
                member.pupil.record_guardians_answer(answer, signed_in(request))
        messages.success(request, _("The guardians’ answers are saved."))
        return redirect("guardians", classroom.pk)
    rows = [(member, member.pupil_id in agreed_ids) for member in listed]
    return render(request, "classrooms/guardians.html", {"classroom": classroom, "rows": rows})


def _never_signed_in(classroom: Classroom) -> MemberQuerySet:
    own = classroom.members.present().managed().filter(pupil__last_login=None)
    return own.by_name().select_related("pupil")


def _enrol(
    request: HttpRequest,
    classroom: Classroom,
    roster: list[Pupil],
    under_16: bool,
    accounts: dict[str, User | None],
) -> HttpResponse:
    present = {each.name.casefold() for each in classroom.members.present()}
    new = enrolling.enrol(classroom, roster, under_16=under_16, accounts=accounts)
    added = {card.name for card in new} | accounts.keys()
    skipped = [each.name for each in roster if each.name not in added]
    notes = {
        _("Already in the class, and left as they are: %s."): [
            name for name in skipped if name.casefold() in present
        ],
        _("Removed earlier, and not added: %s. You can bring them back under Pupils."): [
            name for name in skipped if name.casefold() not in present
        ],
        _("Added with their old accounts and passwords: %s."): [
            name for name, user in accounts.items() if user
        ],
        _("Not added yet: %s. They sign in with their old cards, and join with the code."): [
            name for name, user in accounts.items() if not user
        ],
    }
    for message, names in notes.items():
        if names:
            messages.info(request, message % ", ".join(names))
    return _show(request, classroom, new) if new else redirect("pupils", classroom.pk)


def _show(request: HttpRequest, classroom: Classroom, new: list[Card]) -> HttpResponse:
    """On a page of its own, so that loading it again changes no password."""
    request.session[f"cards:{classroom.pk}"] = new
    return redirect("cards", classroom.pk)
