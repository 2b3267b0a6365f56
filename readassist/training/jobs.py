"""Running training jobs one at a time, each in a process of its own."""

import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.db.models import Sum

from readassist.reading.models import Event
from readassist.runtime.locks import advisory_lock
from readassist.training.models import Action, ImportedReading, Status, TrainingJob

TIME_LIMIT = timedelta(hours=6)
NEW_CLICKS_FOR_NIGHTLY = 200
INTERRUPTED = "it was interrupted."
_LEASE = "training"


def checkpoints() -> Path:
    return Path(settings.HOME) / "checkpoints"


def search_folder() -> Path:
    return checkpoints() / "search"


def run(job_id: int, each_second: Callable[[], None] = lambda: None) -> None:
    """Do a waiting job in a child process, which gives back its memory and can be timed out.

    It is safe to call twice.
    """
    with advisory_lock(_LEASE, wait=True):
        _fail_running()
        # A restart puts the job back to waiting.
        while job := _claim(job_id):
            if job.restarts:
                _clear_checkpoints()  # The stopped process may have written one more.
            command = [sys.executable, "-m", "readassist", "run_training_job", str(job_id)]
            # Checkpoints hold what was learned from the log, and the data folder may be open.
            with subprocess.Popen([*command, str(job.attempt)], umask=0o077) as process:
                try:
                    cause = _watch(process, job, each_second)
                finally:
                    process.kill()
            shutil.rmtree(search_folder(), ignore_errors=True)
            job.fail(cause)


@transaction.atomic
def _claim(job_id: int) -> TrainingJob | None:
    if job := TrainingJob.objects.waiting().select_for_update().filter(pk=job_id).first():
        job.status, job.attempt = Status.RUNNING, job.restarts
        job.save(update_fields=["status"])
    return job


def _watch(
    process: "subprocess.Popen[bytes]", job: TrainingJob, each_second: Callable[[], None]
) -> str:
    """Wait for the process, the time limit or a cancellation, and say which it was."""
    deadline = time.monotonic() + TIME_LIMIT.total_seconds()
    while TrainingJob.objects.running().filter(pk=job.pk).exists():
        each_second()
        with suppress(subprocess.TimeoutExpired):
            code = process.wait(timeout=1)
            if code < 0 or code > 128:
                return INTERRUPTED
            return f"its process ended with status {code}. The worker's output has the details."
        if time.monotonic() > deadline:
            return f"it ran past the limit of {TIME_LIMIT}."
    return INTERRUPTED


@transaction.atomic
def restart_running() -> None:
    """Make the running job drop its snapshot and take a new one.

    Call it once an erasure has committed. From then on the job stores nothing of the old one.
    """
    holding_data = TrainingJob.objects.running().exclude(action=Action.ACTIVATE)
    for job in holding_data.select_for_update():
        if job.has_gone_live:
            job.fail("the log has changed.")
            continue
        job.say("The log has changed, so the job starts afresh.")
        job.status, job.restarts = Status.QUEUED, job.restarts + 1
        job.result, job.metrics, job.steps_done = {}, {}, 0
        job.save(update_fields=["status", "restarts", "result", "metrics", "steps_done"])
    _clear_checkpoints()


def _clear_checkpoints() -> None:
    shutil.rmtree(checkpoints(), ignore_errors=True)


def fail_abandoned(**_: object) -> None:
    with advisory_lock(_LEASE, wait=False) as nobody_is_training:
        if nobody_is_training:
            _fail_running()


def _fail_running() -> None:
    """Whoever holds the lease knows that a job still marked as running has lost its worker."""
    for job in TrainingJob.objects.running():
        job.fail(INTERRUPTED)


def new_clicks() -> int:
    """Look-ups logged or imported since a model was last trained and judged."""
    lookups = Event.objects.lookups().filter(reading__is_simulated=False)
    imported = ImportedReading.objects.all()
    if last := TrainingJob.objects.judged().order_by("created_at").last():
        lookups = lookups.filter(at__gt=last.created_at)
        imported = imported.filter(imported_at__gt=last.created_at)
    return lookups.count() + int(imported.aggregate(total=Sum("clicks", default=0))["total"])
