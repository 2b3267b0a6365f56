"""The Wikinews archive, from its download to the library."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import datetime
from functools import partial

from django.conf import settings

from predictors.errors import InputError
from readassist.gathering.download import Download
from readassist.gathering.models import ArchiveImport, Stage
from readassist.gathering.ordering import newest_first
from readassist.gathering.runs import Progress, Stopped
from readassist.library.adding import add_article
from readassist.library.english import is_english
from readassist.library.importers.wiki import Page, address_of, draft_of
from readassist.library.models import Article


def import_archive(progress: Progress, complain: Callable[[str], None]) -> None:
    """The caller holds the lock. Running it again goes on from wherever it ended."""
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
        run.imported, run.starts_without_progress = run.imported + 1, 0
    else:
        run.skipped += 1
