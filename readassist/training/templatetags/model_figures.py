import re

from django import template
from django.conf import settings

from predictors.evaluation.report import percent
from readassist.accounts.languages import language_name
from readassist.runtime.workers import worker_running

register = template.Library()
register.filter("percent", percent)
register.filter("language", language_name)

_SMALL_GROUP = re.compile(r"[\d,]+ readings by [1-4] learners, with [\d,]+ look-ups")
_PLACE = re.compile(r"(?<![\w.])(?:\w+:/)?/[^\s,;)'\"`]*[\w/]")


@register.filter
def points(difference: float) -> str:
    return f"{100 * difference:+.2f}"


@register.filter
def for_researchers(log: str) -> str:
    """Censor a job's log for researchers.

    Without small groups' counts, or folders and addresses, which may hold a name or a key.
    """
    log = _SMALL_GROUP.sub("readings by fewer than five learners", log)
    return _PLACE.sub("[…]", log.replace(str(settings.HOME), "/data"))


@register.filter
def last_lines(log: str) -> str:
    """While a job runs, its newest line must stay in view."""
    return "\n".join(log.splitlines()[-12:])


@register.simple_tag
def has_training_worker() -> bool:
    return worker_running("training")
