"""Fetching waits on other people's servers, so it runs beside the worker and not in it."""

from datetime import timedelta

from celery import shared_task
from django.db.models import F

from readassist.gathering import polling, runs
from readassist.gathering.models import ArchiveImport, Feed, Stage
from readassist.runtime.background import Background
from readassist.runtime.locks import is_locked

MOST_STARTS_WITHOUT_PROGRESS = 5

poller = Background("poll_feeds", "--due", time_limit=timedelta(hours=1))
importer = Background("resume_wikinews", time_limit=timedelta(hours=6))


@shared_task
def gather() -> None:
    if not poller.is_running() and Feed.objects.due().exists() and not is_locked(polling.LOCK):
        poller.start()
    runs.end_abandoned()
    waiting = ArchiveImport.objects.unfinished().filter(by_worker=True)
    if importer.is_running() or not waiting.exists() or is_locked(runs.LOCK):
        return
    waiting.filter(starts_without_progress__gte=MOST_STARTS_WITHOUT_PROGRESS).end(
        Stage.FAILED, problem="its process keeps ending; the worker's output gives the cause"
    )
    if waiting.update(starts_without_progress=F("starts_without_progress") + 1):
        importer.start()
