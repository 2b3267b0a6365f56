import secrets
from collections.abc import Callable

from django.urls import reverse

from readassist.accounts import codes
from readassist.accounts.models import Invitation, Role, User


def announce_administrator_link(base_url: str, say: Callable[[str], None], **_: object) -> None:
    """Until the site has an administrator, each start prints a link that replaces the last."""
    if User.objects.filter(role=Role.ADMINISTRATOR).exists():
        return
    token = secrets.token_hex(16)
    Invitation.objects.filter(role=Role.ADMINISTRATOR).delete()
    Invitation.objects.create(digest=codes.digest(token), role=Role.ADMINISTRATOR)
    link = base_url + reverse("accept-invitation", args=[token])
    say(f"Create the administrator with this one-time link: {link}")
