"""Writing the bundles that researchers ask for, one at a time, in a process beside the worker."""

import errno
import logging
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.http import QueryDict
from django.utils.translation import gettext as _

from predictors.corpora.bundle import write_bundle
from predictors.corpora.dlu import Record
from predictors.errors import InputError
from readassist.reading.log import consistent_view
from readassist.research import stored
from readassist.research.forms import SelectionForm, problems_of
from readassist.research.models import Export, Status
from readassist.research.records import Release
from readassist.runtime import locks

LOCK = "exports"

logger = logging.getLogger(__name__)


def run_waiting() -> None:
    with locks.advisory_lock(LOCK, wait=False) as is_ours:
        while is_ours and (
            export := Export.objects.filter(status=Status.WAITING).order_by("pk").first()
        ):
            try:
                _run(export)
            except InputError as error:
                _fail(export, str(error))
            except OSError as error:
                logger.exception("Cannot store %s", export)
                _fail(
                    export, _("It could not be stored: %s.") % os.strerror(error.errno or errno.EIO)
                )
            except Exception:
                logger.exception("Cannot write %s", export)
                _fail(export, _("Something went wrong. The worker’s output has the details."))
            finally:
                shutil.rmtree(_scratch(), ignore_errors=True)
                stored.tidy()


def fail_abandoned() -> None:
    """Whoever gets the lock knows that an export still marked as running has lost its process."""
    if not Export.objects.filter(status=Status.RUNNING).exists():
        return
    with locks.advisory_lock(LOCK, wait=False) as is_ours:
        if is_ours:
            for export in Export.objects.filter(status=Status.RUNNING):
                _fail(export, _("It was interrupted. Please ask for it again."))
            shutil.rmtree(_scratch(), ignore_errors=True)


def _run(export: Export) -> None:
    # The name comes first, so that a half-stored file is never one that nothing knows of.
    export.status, export.file = Status.RUNNING, f"exports/{uuid.uuid4().hex}.zip"
    export.save(update_fields=["status", "file"])
    form = SelectionForm(QueryDict(export.query))
    if not form.is_valid():
        raise InputError(problems_of(form))
    shutil.rmtree(_scratch(), ignore_errors=True)
    (folder := _scratch() / f"dlu-export-{export.pk}").mkdir(parents=True)
    with consistent_view():
        release = Release(form.selection())
        release.refuse_if_few()
        write_bundle(_reporting(export, release), folder, release.about())
    archive = shutil.make_archive(str(folder), "zip", folder.parent, folder.name)
    with Path(archive).open("rb") as file:
        default_storage.save(export.file, File(file))
    export.readings = export.readings_done = len(release.entries)
    stored.publish(export, release.learners, Status.READY)


def _reporting(export: Export, release: Release) -> Iterator[Record]:
    """On a connection of its own, since the snapshot's is read-only."""
    update = f"UPDATE {Export._meta.db_table} SET readings = %s, readings_done = %s WHERE id = %s"
    due = 0.0
    with locks.connect() as session:
        for done, record in enumerate(release.records()):
            if time.monotonic() > due:
                session.execute(update, [len(release.entries), done, export.pk])
                due = time.monotonic() + 0.5
            yield record


def _fail(export: Export, problem: str) -> None:
    Export.objects.filter(pk=export.pk).update(status=Status.FAILED, problem=problem, readings=0)


def _scratch() -> Path:
    return Path(settings.HOME) / "export-in-progress"
