from tempfile import TemporaryFile

from django.contrib import messages
from django.contrib.auth import logout
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_http_methods

from readassist.accounts.access import signed_in
from readassist.accounts.forms import OwnPasswordForm
from readassist.classrooms.access import FORM, for_teachers, member_of
from readassist.classrooms.models import Classroom
from readassist.limits import rates
from readassist.privacy.erasure import classes_that_would_go, erase, obstacle_to_deleting_oneself
from readassist.privacy.holdings import write_data


@require_GET
def download_data(request: HttpRequest) -> FileResponse:
    rates.OWN_DATA.spend(request.user.pk)
    file = TemporaryFile()  # noqa: SIM115 - The response closes it.
    write_data(signed_in(request), file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename="readassist-my-data.json")


@require_http_methods(["GET", "HEAD", "POST"])
def delete_account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form, obstacle = OwnPasswordForm(user, request.POST or None), obstacle_to_deleting_oneself(user)
    if obstacle or not form.is_valid():
        context = {"form": form, "obstacle": obstacle, "classes": classes_that_would_go(user)}
        return render(request, "privacy/delete_account.html", context)
    erase(user)
    logout(request)
    messages.success(request, _("Your account and your data are deleted."))
    return redirect("home")


@for_teachers(FORM, even_if_archived=True)
def delete_pupil(request: HttpRequest, classroom: Classroom, member_id: int) -> HttpResponse:
    if not (member := member_of(classroom, member_id)).is_managed:
        raise Http404
    form = OwnPasswordForm(signed_in(request), request.POST or None)
    form.fields["current"].label = _("Your own password (not the pupil’s)")
    if not form.is_valid():
        context = {"form": form, "classroom": classroom, "member": member}
        return render(request, "privacy/delete_pupil.html", context)
    erase(member.pupil)
    messages.success(request, _("The account of %s is deleted.") % member.name)
    return redirect("pupils", classroom.pk)
