"""Starting, watching and stopping the Wikinews import, of which only one runs at a time."""

import time
from collections.abc import Callable

from django.conf import settings
from django.db import IntegrityError, transaction

from predictors.errors import InputError
from readassist.gathering.models import ArchiveImport, Stage
from readassist.runtime.locks import is_locked

LOCK = "wikinews"
ALREADY_RUNNING = "Wikinews is being imported already. The Sources page shows it, and can stop it."
_SECONDS_BETWEEN_SAVES = 0.5


class Stopped(Exception):
    """The run was ended from outside its process."""


def start(limit: int | None, *, by_worker: bool) -> ArchiveImport:
    if not settings.WIKINEWS_URL:
        raise InputError("READASSIST_WIKINEWS_URL is off, so there is no archive to import.")
    try:
        with transaction.atomic():
            return ArchiveImport.objects.create(limit=limit, by_worker=by_worker)
    except IntegrityError:
        raise InputError(ALREADY_RUNNING) from None


def stop() -> None:
    ArchiveImport.objects.end(Stage.STOPPED)


def end_abandoned() -> None:
    """A run at a terminal takes the lock before it has a row, and holds it to its end."""
    run = ArchiveImport.objects.unfinished().filter(by_worker=False).first()
    if run and not is_locked(LOCK):
        ArchiveImport.objects.filter(pk=run.pk).end(Stage.STOPPED)


class Progress:
    """Keeps a run's row up to date, and raises `Stopped` once somebody else has ended it."""

    def __init__(self, run: ArchiveImport, show: Callable[[ArchiveImport], None]) -> None:
        self.run, self._show, self._saved_at = run, show, 0.0
        self._row = ArchiveImport.objects.filter(pk=run.pk)
        run.imported = run.skipped = run.failed = 0

    def report(self, stage: Stage, done: int, total: int) -> None:
        is_due = time.monotonic() - self._saved_at > _SECONDS_BETWEEN_SAVES
        is_news = (stage, total) != (self.run.stage, self.run.total)
        self.run.stage, self.run.done, self.run.total = stage, done, total
        if is_due or is_news:
            if not self._row.unfinished().update(stage=stage, **self._figures()):
                raise Stopped
            self._saved_at = time.monotonic()
            self._show(self.run)

    def pause(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self.report(Stage.PAUSED, 0, 0)
            time.sleep(min(left, 1))

    def end(self, stage: Stage) -> None:
        self._row.update(**self._figures())
        self._row.end(stage)

    def _figures(self) -> dict[str, object]:
        names = ("done", "total", "imported", "skipped", "failed", "problem")
        return {name: getattr(self.run, name) for name in (*names, "starts_without_progress")}
