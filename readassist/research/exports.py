"""Exports as files: writing them whole or not at all, and withdrawing those whose learners left."""

import errno
import json
import logging
import os
import shutil
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _

from predictors.corpora import Record, write_bundle
from predictors.errors import InputError
from readassist.accounts.models import User
from readassist.reading.log import consistent_view
from readassist.research.forms import SelectionForm, problems_of
from readassist.research.models import KEPT_FOR, Export, Status
from readassist.research.records import Release
from readassist.runtime.jobs import BULK, Job

logger = logging.getLogger(__name__)


def write_records(records: Iterable[Record], path: Path) -> int:
    """Write a JSON Lines file, and return its number of lines."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not an ordinary file; give a file's name")
    count = 0
    with _draft_of(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        for record in records:
            file.write(json.dumps(record.to_json(), ensure_ascii=False) + "\n")
            count += 1
        file.flush()
        os.fsync(file.fileno())
    return count


def write_folder(release: Release, path: Path) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{path} is in the way; give a new or an empty folder")
    with _draft_of(path) as draft:
        draft.mkdir()
        write_bundle(release.records(), draft, release.about())


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    path = path.resolve()
    if not path.parent.is_dir():
        raise InputError(f"the folder {path.parent} does not exist")
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".export-") as scratch:
            yield (draft := Path(scratch) / path.name)
            draft.replace(path)
    except OSError as error:
        raise InputError(
            f"cannot write {path}, so nothing was exported: {error.strerror}"
        ) from None


@transaction.atomic
def publish(export: Export, learner_ids: Collection[int], status: Status) -> None:
    """Save an export with its learners, as withdrawn if one has left since it was read."""
    # The lock makes an erasure either come before the check, or find the export.
    learners = User.objects.filter(pk__in=learner_ids).select_for_update(no_key=True)
    ids = list(learners.order_by("pk").values_list("pk", flat=True))
    all_agree = User.objects.agreed_to_research().filter(pk__in=ids).count() == len(learner_ids)
    export.learner_count = len(learner_ids)
    export.status = status if all_agree else Status.WITHDRAWN
    export.save()
    export.learners.set(ids if all_agree else [])


def withdraw_exports_of(user: User, **_: object) -> None:
    Export.objects.in_use().filter(learners=user).update(status=Status.WITHDRAWN)
    transaction.on_commit(tidy, robust=True)


def tidy() -> None:
    """Bring every status up to date, and delete the files that may no longer be had."""
    # Consent also lapses with a change of the age of consent, or of the notice.
    lapsed = User.objects.exclude(pk__in=User.objects.agreed_to_research())
    Export.objects.in_use().filter(learners__in=lapsed).update(status=Status.WITHDRAWN)
    old = Export.objects.filter(status=Status.READY, at__lt=timezone.now() - KEPT_FOR)
    old.update(status=Status.EXPIRED)
    Export.learners.through.objects.exclude(export__in=Export.objects.in_use()).delete()
    # A row names its file until that is gone.
    stored = Export.objects.exclude(file="")
    for export in stored.exclude(status__in=[Status.READY, Status.RUNNING]):
        default_storage.delete(export.file)
        Export.objects.filter(pk=export.pk).update(file="")


class WriteBundle(Job):
    lane = BULK
    time_limit = timedelta(hours=2)
    most_attempts = 1
    runs_alone = True

    @classmethod
    def sweep(cls) -> None:
        ids = Export.objects.values_list("pk", flat=True)
        cls.ensure(ids.filter(status=Status.WAITING))
        cls.fail_lost(ids.filter(status=Status.RUNNING))
        tidy()

    def run(self) -> None:
        if export := _begin(int(self.key)):
            try:
                _write(export, self.report)
            except OSError as error:
                logger.exception("Cannot store %s", export)
                cause = os.strerror(error.errno or errno.EIO)
                raise InputError(_("It could not be stored: %s.") % cause) from error

    def fail(self, problem: str) -> None:
        problem = problem or _(
            "Something went wrong, or it was interrupted. Please ask for it again."
        )
        unfinished = Export.objects.unfinished().filter(pk=self.key)
        unfinished.update(status=Status.FAILED, problem=problem, readings=0)

    def clean_up(self) -> None:
        shutil.rmtree(_scratch(), ignore_errors=True)
        tidy()


@transaction.atomic
def call_off(export: Export) -> None:
    """Call off a bundle that is waiting or being written."""
    if Export.objects.unfinished().filter(pk=export.pk).update(status=Status.CANCELLED):
        WriteBundle.cancel(export.pk)


@transaction.atomic
def _begin(export_id: int) -> Export | None:
    if export := Export.objects.unfinished().filter(pk=export_id).select_for_update().first():
        if export.file:
            default_storage.delete(export.file)  # An earlier attempt's.
        # The name comes first, so that a half-stored file is never one that nothing knows of.
        export.status, export.file = Status.RUNNING, f"exports/{uuid.uuid4().hex}.zip"
        export.save(update_fields=["status", "file"])
    return export


def _write(export: Export, report: Callable[[int, int], None]) -> None:
    form = SelectionForm(QueryDict(export.query))
    if not form.is_valid():
        raise InputError(problems_of(form))
    shutil.rmtree(_scratch(), ignore_errors=True)
    (folder := _scratch() / f"dlu-export-{export.pk}").mkdir(parents=True)
    with consistent_view():
        release = Release(form.selection())
        release.refuse_if_few()
        write_bundle(_reporting(release, report), folder, release.about())
    archive = shutil.make_archive(str(folder), "zip", folder.parent, folder.name)
    with Path(archive).open("rb") as file:
        default_storage.save(export.file, File(file))
    export.readings = len(release.entries)
    with transaction.atomic():
        if Export.objects.unfinished().filter(pk=export.pk).select_for_update().exists():
            publish(export, release.learners, Status.READY)
        else:
            default_storage.delete(export.file)


def _reporting(release: Release, report: Callable[[int, int], None]) -> Iterator[Record]:
    for done, record in enumerate(release.records()):
        report(done, len(release.entries))
        yield record


def _scratch() -> Path:
    return Path(settings.HOME) / "export-in-progress"
