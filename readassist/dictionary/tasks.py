from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.utils import timezone

from predictors.errors import InputError
from readassist.accounts.models import User
from readassist.dictionary.gloss_files import PINNED
from readassist.dictionary.glosses import add_glosses
from readassist.dictionary.models import GlossSet

RETRY_AFTER = timedelta(hours=1)


@shared_task
def fetch_glosses() -> None:
    """For each language that someone speaks. A failure is kept for the Site page."""
    if not settings.GLOSSES_URL:
        return
    due = GlossSet.objects.exclude(problem="").filter(tried_at__lt=timezone.now() - RETRY_AFTER)
    settled = GlossSet.objects.exclude(pk__in=due).values("language")
    waiting = User.objects.filter(l1__in=PINNED, is_simulated=False).exclude(l1__in=settled)
    for language in waiting.values_list("l1", flat=True).distinct():
        try:
            add_glosses(language)
        except InputError as error:
            GlossSet.objects.get_or_create(language=language)
            # A file may have been added meanwhile.
            failed = GlossSet.objects.filter(language=language, credit="")
            failed.update(problem=str(error), tried_at=timezone.now())
