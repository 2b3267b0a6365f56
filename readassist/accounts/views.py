from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from readassist.accounts import codes
from readassist.accounts.access import signed_in
from readassist.accounts.forms import (
    NAME_TAKEN,
    PasswordForm,
    ProfileForm,
    RecoveryForm,
    SignUpForm,
    StaffSignUpForm,
)
from readassist.accounts.models import INVITED_ROLES, Invitation, Role, User
from readassist.limits import rates
from readassist.limits.middleware import address_of, browser_of


@login_not_required
def sign_up(request: HttpRequest) -> HttpResponse:
    return _create_account(request, invitation=None)


@login_not_required
@transaction.atomic
def accept_invitation(request: HttpRequest, token: str) -> HttpResponse:
    invitations = Invitation.objects.valid().select_for_update()
    if (invitation := invitations.filter(digest=codes.digest(token)).first()) is None:
        return render(request, "accounts/invitation_used.html", status=404)
    if "keep_account" in request.POST and _can_be_promoted(request):
        User.objects.filter(pk=signed_in(request).pk).update(role=invitation.role)
        invitation.delete()
        messages.success(request, _("Your role is now: %s.") % invitation.get_role_display())
        return redirect("home")
    return _create_account(request, invitation)


def _can_be_promoted(request: HttpRequest) -> bool:
    """Not a class account, whose password a teacher can reset."""
    user = request.user
    return isinstance(user, User) and user.role == Role.LEARNER and not user.is_class_account


def _create_account(request: HttpRequest, invitation: Invitation | None) -> HttpResponse:
    is_staff = invitation is not None and invitation.role in INVITED_ROLES
    form = (StaffSignUpForm if is_staff else SignUpForm)(request.POST or None)
    if form.is_valid():
        if invitation is None:
            rates.SIGN_UPS_IN_BROWSER.spend(browser_of(request).id)
            rates.SIGN_UPS_AT_ADDRESS.spend(address_of(request))
        form.instance.role = invitation.role if invitation else Role.LEARNER
        try:
            user = form.save()
        except IntegrityError:
            form.add_error("username", NAME_TAKEN)
        else:
            if invitation:
                invitation.delete()
            return _sign_in_with_new_code(request, user, user.issue_recovery_code())
    context = {
        "form": form,
        "invitation": invitation,
        "is_staff": is_staff,
        "can_keep_account": invitation and _can_be_promoted(request),
    }
    return render(request, "accounts/sign_up.html", context)


@login_not_required
def recover(request: HttpRequest) -> HttpResponse:
    form = RecoveryForm(request)
    return _set_password(request, form, "accounts/recover.html")


def change_password(request: HttpRequest) -> HttpResponse:
    form = PasswordForm(signed_in(request), request.POST or None)
    return _set_password(request, form, "accounts/change_password.html")


def _set_password(
    request: HttpRequest, form: RecoveryForm | PasswordForm, template: str
) -> HttpResponse:
    if not form.is_valid():
        return render(request, template, {"form": form})
    code = form.user.reset_password(form.cleaned_data["password"])
    messages.success(request, _("Your new password is saved."))
    return _sign_in_with_new_code(request, form.user, code)


def _sign_in_with_new_code(request: HttpRequest, user: User, code: str) -> HttpResponse:
    login(request, user)
    request.session["recovery_code"] = code
    onward = _onward(request)
    return redirect(reverse("recovery-code", query={"next": onward} if onward else None))


def _onward(request: HttpRequest) -> str:
    """The page of this site that led to signing up, such as a class's link."""
    address = request.GET.get("next", "")
    return address if url_has_allowed_host_and_scheme(address, allowed_hosts=None) else ""


def recovery_code(request: HttpRequest) -> HttpResponse:
    code = request.session.pop("recovery_code", None)
    return render(request, "accounts/recovery_code.html", {"code": code, "next": _onward(request)})


@transaction.atomic
def profile(request: HttpRequest) -> HttpResponse:
    # The lock keeps a save from undoing a change that another request is making.
    user = User.objects.select_for_update(no_key=True).get(pk=signed_in(request).pk)
    form = ProfileForm(user, request.POST or None)
    if form.is_valid():
        form.save()
        messages.success(request, _("Your settings are saved."))
        return redirect("profile")
    return render(request, "accounts/profile.html", {"form": form})
