from tempfile import TemporaryFile

from django.contrib import messages
from django.contrib.auth import logout
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_http_methods

from readassist.accounts.access import signed_in
from readassist.accounts.forms import OwnPasswordForm
from readassist.limits import rates
from readassist.privacy.download import write_data
from readassist.privacy.erasure import classes_that_would_go, erase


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
    form = OwnPasswordForm(user, request.POST or None)
    if not form.is_valid():
        context = {"form": form, "classes": classes_that_would_go(user)}
        return render(request, "privacy/delete_account.html", context)
    erase(user)
    logout(request)
    messages.success(request, _("Your account and your data are deleted."))
    return redirect("home")
