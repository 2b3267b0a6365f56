from django.http import Http404, HttpRequest

from readassist.accounts.models import User


def signed_in(request: HttpRequest) -> User:
    """Return the user of a request that the sign-in middleware has let through."""
    assert isinstance(request.user, User)
    return request.user


def require_administrator(request: HttpRequest) -> None:
    if not signed_in(request).is_administrator:
        raise Http404


def require_researcher(request: HttpRequest) -> None:
    if not signed_in(request).can_research:
        raise Http404
