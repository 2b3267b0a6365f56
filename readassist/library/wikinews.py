"""Importing the Wikinews archive, the newest first. Only one import runs at a time."""

import bz2
import io
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path

from django.conf import settings
from django.db import IntegrityError, transaction

from predictors.errors import InputError
from readassist.library.adding import add_article
from readassist.library.classifying import is_english
from readassist.library.download import Download
from readassist.library.importers.wiki import (
    Page,
    address_of,
    draft_of,
    publication_day,
    read_pages,
)
from readassist.library.models import ArchiveImport, Article, Stage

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
        return {name: getattr(self.run, name) for name in names}


@contextmanager
def newest_first(
    path: Path, report: Callable[[int, int], None]
) -> Iterator[tuple[int, Iterator[Page]]]:
    """Sort a dump's published pages by date, without holding them in memory.

    The published pages, and how many there are. `report` gets the bytes read and in all.
    """
    size, places = path.stat().st_size, []
    with (
        io.BufferedReader(io.FileIO(path)) as file,
        tempfile.TemporaryFile(dir=path.parent) as kept,
    ):
        for page in read_pages(bz2.BZ2File(file) if file.peek().startswith(b"BZh") else file):
            report(file.tell(), size)
            if day := publication_day(page):
                places.append((day, kept.tell()))
                kept.write(json.dumps(page).encode() + b"\n")

        def page_at(offset: int) -> Page:
            kept.seek(offset)
            return Page(*json.loads(kept.readline()))

        yield len(places), (page_at(offset) for _, offset in sorted(places, reverse=True))


def import_archive(progress: Progress, complain: Callable[[str], None]) -> None:
    """Import the archive, going on from wherever it ended. The caller holds the lock."""
    try:
        _import(progress, complain)
    except Stopped:
        progress.end(Stage.STOPPED)
        raise InputError("The import was stopped on the Sources page.") from None
    except KeyboardInterrupt:
        if not progress.run.by_worker:
            progress.end(Stage.STOPPED)
        raise
    except (InputError, OSError) as error:
        progress.run.problem = str(error)
        progress.end(Stage.FAILED)
        raise InputError(error) from error
    progress.end(Stage.FINISHED)


def _import(progress: Progress, complain: Callable[[str], None]) -> None:
    download = Download(settings.WIKINEWS_URL, settings.HOME / "wikinews" / "dump")
    progress.report(Stage.DOWNLOADING, 0, 0)
    download.run(partial(progress.report, Stage.DOWNLOADING), progress.pause)
    with ExitStack() as stack:
        try:
            report = partial(progress.report, Stage.SORTING)
            count, pages = stack.enter_context(newest_first(download.path, report))
        except InputError as error:
            download.discard()
            cause = error.__cause__ or error
            raise InputError(f"{settings.WIKINEWS_URL} is no whole dump: {cause}") from error
        if not count:
            raise InputError(f"{settings.WIKINEWS_URL} holds no published Wikinews article")
        _add_pages(pages, min(count, progress.run.limit or count), progress, complain)


def _add_pages(
    pages: Iterator[Page], wanted: int, progress: Progress, complain: Callable[[str], None]
) -> None:
    run, known = progress.run, _added_at_by_address()
    for page in pages:
        done = run.imported + run.skipped
        progress.report(Stage.IMPORTING, done, wanted)
        if done == wanted:
            return
        if added_at := known.get(address_of(page)):
            # What this run added before the site restarted is still its work.
            run.imported += added_at >= run.created_at
            run.skipped += added_at < run.created_at
            continue
        try:
            _add_page(page, run)
        except InputError as error:
            run.failed, run.problem = run.failed + 1, f"page {page.title!r}: {error}"
            complain(run.problem)


def _added_at_by_address() -> dict[str, datetime]:
    return dict(Article.objects.visible_to(None).exclude(url="").values_list("url", "added_at"))


def _add_page(page: Page, run: ArchiveImport) -> None:
    if (draft := draft_of(page)) is None:
        return
    if not is_english(draft.body):
        raise InputError("the text is not in English")
    if add_article(draft):
        run.imported += 1
    else:
        run.skipped += 1
