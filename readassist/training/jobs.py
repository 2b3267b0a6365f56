"""Running training jobs one at a time, each in a process of its own."""

import subprocess
import sys
import time
from contextlib import suppress
from datetime import timedelta

from django.db.models import Sum

from readassist.reading.models import Event
from readassist.runtime.locks import advisory_lock
from readassist.training.models import ImportedReading, Status, TrainingJob

TIME_LIMIT = timedelta(hours=6)
NEW_CLICKS_FOR_NIGHTLY = 200
INTERRUPTED = "it was interrupted."
_LEASE = "training"


def run(job_id: int) -> None:
    """Safe to call twice. The child process gives back its memory and can be timed out."""
    with advisory_lock(_LEASE, wait=True):
        _fail_running()
        if not TrainingJob.objects.filter(pk=job_id, status=Status.QUEUED).update(
            status=Status.RUNNING
        ):
            return
        command = [sys.executable, "-m", "readassist", "run_training_job", str(job_id)]
        with subprocess.Popen(command) as process:
            try:
                cause = _watch(process, job_id)
            finally:
                process.kill()
        TrainingJob.objects.get(pk=job_id).fail(cause)


def _watch(process: "subprocess.Popen[bytes]", job_id: int) -> str:
    """Wait for the process, the time limit or a cancellation, and say which it was."""
    deadline = time.monotonic() + TIME_LIMIT.total_seconds()
    while TrainingJob.objects.unfinished().filter(pk=job_id).exists():
        with suppress(subprocess.TimeoutExpired):
            code = process.wait(timeout=1)
            if code < 0 or code > 128:
                return INTERRUPTED
            return f"its process ended with status {code}. The worker's output has the details."
        if time.monotonic() > deadline:
            return f"it ran past the limit of {TIME_LIMIT}."
    return INTERRUPTED


def fail_abandoned(**_: object) -> None:
    with advisory_lock(_LEASE, wait=False) as nobody_is_training:
        if nobody_is_training:
            _fail_running()


def _fail_running() -> None:
    """Whoever holds the lease knows that a job still marked as running has lost its worker."""
    for job in TrainingJob.objects.filter(status=Status.RUNNING):
        job.fail(INTERRUPTED)


def new_clicks() -> int:
    """Look-ups logged or imported since a model was last trained and judged."""
    lookups = Event.objects.lookups().filter(reading__is_simulated=False)
    imported = ImportedReading.objects.all()
    if last := TrainingJob.objects.judged().order_by("created_at").last():
        lookups = lookups.filter(at__gt=last.created_at)
        imported = imported.filter(imported_at__gt=last.created_at)
    return lookups.count() + int(imported.aggregate(total=Sum("clicks", default=0))["total"])
