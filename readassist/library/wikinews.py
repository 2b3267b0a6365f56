"""Downloading the Wikinews archive and importing it, the newest first, one import at a time."""

import bz2
import io
import json
import re
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import partial
from http import HTTPStatus
from pathlib import Path

from django.conf import settings
from django.db import IntegrityError, transaction

from predictors.errors import InputError
from readassist.library.adding import add_article
from readassist.library.classifying import is_english
from readassist.library.importers.fetching import Interrupted, Refused, may_pass, streaming
from readassist.library.importers.limits import MAX_DUMP_BYTES
from readassist.library.importers.wiki import (
    Page,
    address_of,
    draft_of,
    publication_day,
    read_pages,
)
from readassist.library.models import ArchiveImport, Article, Stage

TRIES = 5
_SECONDS_PER_TRY = 60 * 60
_LONGEST_PAUSE = 15 * 60
_RANGE = re.compile(r"bytes (\d+)-\d+/(\d+)")
ALREADY_RUNNING = "Wikinews is being imported already. The Sources page shows it, and can stop it."
_SECONDS_BETWEEN_SAVES = 0.5


@dataclass
class _Record:
    """What is known of the bytes on disk. The validator names their version on the server."""

    url: str
    validator: str = ""
    size: int = 0
    is_whole: bool = False
    not_before: float = 0


class Download:
    def __init__(self, url: str, path: Path) -> None:
        self.path, self._record_path = path, path.with_suffix(".json")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        try:
            self._record = _Record(**json.loads(self._record_path.read_text()))
        except (FileNotFoundError, ValueError):
            self._record = _Record(url)
        if self._record.url != url:
            self._record = _Record(url)

    def run(self, report: Callable[[int, int], None], pause: Callable[[float], None]) -> None:
        """Download the file, going on from any part that is there.

        `report` gets the bytes so far and in all, and `pause` must wait that many seconds.
        """
        for tries in range(1, TRIES + 1):
            self._stay_away(pause)
            try:
                self._try(report)
                return
            except InputError as error:
                if isinstance(error, Refused) and error.retry_after is not None:
                    self._record.not_before = time.time() + error.retry_after.total_seconds()
                    self._save()
                if tries == TRIES or not may_pass(error):
                    raise InputError(f"{self._record.url}: {error}") from error
            if self._record.not_before < time.time():
                pause(2 ** (tries - 1))

    def discard(self) -> None:
        self._record = _Record(self._record.url)
        self._save()
        self.path.write_bytes(b"")

    def _stay_away(self, pause: Callable[[float], None]) -> None:
        seconds = self._record.not_before - time.time()
        if seconds > _LONGEST_PAUSE:
            until = datetime.fromtimestamp(self._record.not_before, UTC)
            raise InputError(f"the server asks not to be tried before {until:%Y-%m-%d %H:%M} UTC")
        if seconds > 0:
            pause(seconds)

    def _try(self, report: Callable[[int, int], None]) -> None:
        held = self.path.stat().st_size if self._record.validator else 0
        try:
            with streaming(
                self._record.url,
                most_bytes=MAX_DUMP_BYTES,
                seconds=_SECONDS_PER_TRY,
                headers=self._request_headers(held),
            ) as stream:
                if stream.status == HTTPStatus.NOT_MODIFIED:
                    return
                if stream.status == HTTPStatus.PARTIAL_CONTENT:
                    self._check_continues(stream.headers, held)
                else:
                    self._start_over(stream.headers)
                with self.path.open("ab") as file:
                    for chunk in stream.chunks:
                        file.write(chunk)
                        report(file.tell(), self._record.size)
        except Refused as error:
            if error.status != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                raise
            self.discard()
            raise Interrupted("the server could not resume the download") from error
        if self.path.stat().st_size < self._record.size:
            raise Interrupted("the server sent only a part of the file")
        self._record.size, self._record.is_whole = self.path.stat().st_size, True
        self._save()

    def _request_headers(self, held: int) -> dict[str, str]:
        # A range counts bytes as they are sent, so they must be sent as they are stored.
        headers, validator = {"Accept-Encoding": "identity"}, self._record.validator
        if held and self._record.is_whole and held == self._record.size:
            headers["If-None-Match" if validator[0] == '"' else "If-Modified-Since"] = validator
        elif held:
            headers |= {"Range": f"bytes={held}-", "If-Range": validator}
        return headers

    def _check_continues(self, headers: Mapping[str, str], held: int) -> None:
        """Some servers ignore If-Range, and would add a new file's end to the old one's start."""
        match = _RANGE.fullmatch(headers.get("Content-Range", ""))
        is_same_file = _validator(headers) in ("", self._record.validator)
        fits = match and int(match[1]) == held and self._record.size in (0, int(match[2]))
        if not (match and fits and is_same_file) or int(match[2]) > MAX_DUMP_BYTES:
            self.discard()
            raise Interrupted("the server could not resume the download")
        self._record.size = int(match[2])

    def _start_over(self, headers: Mapping[str, str]) -> None:
        self.discard()
        if "Content-Encoding" not in headers:
            length = headers.get("Content-Length", "")
            self._record.size = int(length) if length.isdecimal() else 0
            self._record.validator = _validator(headers)
            self._save()

    def _save(self) -> None:
        self._record_path.write_text(json.dumps(asdict(self._record)))


def _validator(headers: Mapping[str, str]) -> str:
    """A weak tag, `W/"…"`, does not promise the same bytes."""
    tag = headers.get("ETag", "")
    return tag if tag.startswith('"') else headers.get("Last-Modified", "")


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
