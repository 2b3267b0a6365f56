"""Fetching news waits on other people's servers, so each job gets a process of its own."""

import sys
from datetime import timedelta
from functools import partial

from readassist.library import feeds, wikinews
from readassist.library.models import ArchiveImport, Feed, Stage
from readassist.library.wikinews import import_archive
from readassist.runtime.jobs import BULK, Job
from readassist.runtime.locks import is_locked

_complain = partial(print, file=sys.stderr)


class PollFeeds(Job):
    """Import what is new in the feeds whose time has come."""

    lane = BULK
    time_limit = timedelta(hours=1)
    rest = timedelta(minutes=1)
    runs_alone = True

    @classmethod
    def sweep(cls) -> None:
        cls.ensure([""] if Feed.objects.due().exists() else [])

    def run(self) -> None:
        for feed in Feed.objects.due():
            for problem in feeds.poll(feed).problems:
                _complain(problem)


class ImportWikinews(Job):
    """Import the Wikinews archive, going on from wherever an earlier attempt ended."""

    lane = BULK
    time_limit = timedelta(days=1)
    most_attempts = 5
    runs_alone = True

    @classmethod
    def sweep(cls) -> None:
        for run in ArchiveImport.objects.unfinished():
            if run.by_worker:
                cls.ensure([run.pk])
            # A run at a terminal takes the lock before it has a row, and holds it to its end.
            elif not is_locked(cls.lock_name()):
                ArchiveImport.objects.filter(pk=run.pk).end(Stage.STOPPED)

    def run(self) -> None:
        for run in ArchiveImport.objects.unfinished().filter(pk=self.key):
            progress = wikinews.Progress(run, lambda run: self.report(run.done, run.total))
            import_archive(progress, _complain)

    def fail(self, problem: str) -> None:
        cause = problem or "its process keeps ending; the worker's output gives the cause"
        ArchiveImport.objects.filter(pk=self.key).end(Stage.FAILED, problem=cause)
