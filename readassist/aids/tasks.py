import logging
import time

from celery import shared_task
from celery.worker import state
from django.db import OperationalError

from readassist.aids import toolkit
from readassist.aids.preparing import pending, prepare
from readassist.library.models import ArticleVersion
from readassist.runtime.crashes import attempt
from readassist.runtime.locks import advisory_lock
from readassist.runtime.queue import awaited_work

# The sweep shares its worker with other short tasks, and is sent again every few seconds.
SWEEP_SECONDS = 10

logger = logging.getLogger(__name__)

# What failed is left until the worker restarts, so that it holds up no other article.
_failed: set[tuple[int, str]] = set()


@shared_task
def prepare_pending() -> None:
    toolkit.fetch_missing_encoders()
    wanted = toolkit.recipe_of(toolkit.wanted_sources())
    if not pending(wanted).exists():
        return
    with advisory_lock("aids", wait=False) as is_ours:
        if is_ours:
            _sweep(wanted, toolkit.load_toolkit())


def _sweep(wanted: str, models: toolkit.Toolkit) -> None:
    """A stand-in leaves alone what the wanted models have made."""
    deadline = time.monotonic() + SWEEP_SECONDS
    while time.monotonic() < deadline and state.should_stop is None:
        failed = [version for version, recipe in _failed if recipe == models.recipe]
        article = pending(wanted, models.recipe).exclude(current_version__in=failed).first()
        if article is None or any(is_waiting() for is_waiting in awaited_work):
            return
        version = ArticleVersion.objects.get(pk=article.current_version_id or 0)
        try:
            with attempt(f"preparing article {article.pk}"):
                prepare(version, models)
        except OperationalError:
            raise
        except Exception:
            logger.exception("Cannot prepare article %s", article.pk)
            _failed.add((version.pk, models.recipe))
