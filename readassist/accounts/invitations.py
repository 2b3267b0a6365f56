import secrets
from collections.abc import Callable

from django.urls import reverse

from readassist.accounts import codes
from readassist.accounts.models import Invitation, Role, User


def invite(role: str, note: str = "") -> str:
    """The path of a new invitation, which cannot be read again later."""
    token = secrets.token_hex(16)
    Invitation.objects.create(digest=codes.digest(token), role=role, note=note)
    return reverse("accept-invitation", args=[token])


def announce_administrator_link(base_url: str, say: Callable[[str], None], **_: object) -> None:
    """Until the site has an administrator, each start prints a link that replaces the last."""
    if User.objects.filter(role=Role.ADMINISTRATOR).exists():
        return
    Invitation.objects.filter(role=Role.ADMINISTRATOR).delete()
    say(f"Create the administrator with this one-time link: {base_url}{invite(Role.ADMINISTRATOR)}")
