from django.conf import settings
from django.http import HttpRequest


def age_of_consent(request: HttpRequest) -> dict[str, int]:
    return {"age_of_consent": settings.AGE_OF_CONSENT}
