"""A backup takes minutes, so it runs beside the worker and not in it."""

from datetime import UTC, datetime, timedelta

from celery import shared_task, signature
from django.utils import timezone

from readassist.backups import automatic, kept
from readassist.celery import app
from readassist.runtime.background import Background
from readassist.runtime.locks import is_locked

CHECK_SECONDS = 300
PAUSE_AFTER_FAILURE = timedelta(hours=1)

maker = Background("daily_backup", time_limit=timedelta(hours=12))
_started_at = datetime.min.replace(tzinfo=UTC)


@shared_task
def tend_backups() -> None:
    global _started_at
    if maker.is_running() or not kept.are_on():
        return
    has_paused = abs(timezone.now() - _started_at) > PAUSE_AFTER_FAILURE
    if has_paused and kept.is_due() and not is_locked(automatic.LOCK):
        _started_at = timezone.now()
        maker.start()
    kept.drop_expired()


app.add_periodic_task(CHECK_SECONDS, signature(f"{__name__}.tend_backups"), name="tend-backups")
