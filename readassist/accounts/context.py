from collections.abc import Callable

from django.http import HttpRequest

from readassist.accounts import models


def age_of_consent(request: HttpRequest) -> dict[str, Callable[[], int]]:
    """Let a template ask for the age, which takes a query."""
    return {"age_of_consent": models.age_of_consent}
