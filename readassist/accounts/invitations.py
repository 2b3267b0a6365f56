"""Inviting teachers, researchers and the first administrator, and the page that lists them."""

import secrets
from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from readassist.accounts import codes
from readassist.accounts.access import require_administrator
from readassist.accounts.forms import InvitationForm
from readassist.accounts.models import INVITED_ROLES, Invitation, Role, User


def invite(role: str, note: str = "") -> str:
    """Make an invitation and return its path, which cannot be read again later."""
    token = secrets.token_hex(16)
    Invitation.objects.create(digest=codes.digest(token), role=role, note=note)
    return reverse("accept-invitation", args=[token])


def announce_administrator_link(base_url: str, say: Callable[[str], None], **_: object) -> None:
    """Print a new link for the first administrator, until the site has one."""
    if User.objects.filter(role=Role.ADMINISTRATOR).exists():
        return
    Invitation.objects.filter(role=Role.ADMINISTRATOR).delete()
    say(f"Create the administrator with this one-time link: {base_url}{invite(Role.ADMINISTRATOR)}")


@require_http_methods(["GET", "HEAD", "POST"])
def people(request: HttpRequest) -> HttpResponse:
    require_administrator(request)
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        request.session["invitation"] = request.build_absolute_uri(invite(**form.cleaned_data))
        return redirect("people")
    context = {
        "form": form,
        "link": request.session.pop("invitation", None),
        "invitations": Invitation.objects.valid().filter(role__in=INVITED_ROLES).order_by("-pk"),
        "staff": User.objects.filter(role__in=INVITED_ROLES).order_by("role", "username"),
    }
    return render(request, "accounts/people.html", context)


@require_POST
def cancel(request: HttpRequest, invitation_id: int) -> HttpResponse:
    require_administrator(request)
    Invitation.objects.filter(pk=invitation_id).delete()
    messages.success(request, _("The link no longer works."))
    return redirect("people")


@require_POST
def withdraw_role(request: HttpRequest, user_id: int) -> HttpResponse:
    require_administrator(request)
    person = get_object_or_404(User, pk=user_id, role__in=INVITED_ROLES)
    person.role = Role.LEARNER
    person.save(update_fields=["role"])
    messages.success(request, _("%s is now an ordinary learner.") % person.username)
    return redirect("people")
