"""A worker's part, played in the test's own thread and transaction."""

from django.utils import timezone

from readassist.runtime import runner
from readassist.runtime.jobs import kinds
from readassist.runtime.models import JobState, Status


def run_jobs(*names):
    """Sweep these kinds, and do their waiting jobs until none is left."""
    JobState.objects.failed().filter(until__lt=timezone.now()).delete()
    for name in names:
        kinds()[name].sweep()
    while state := JobState.objects.waiting().filter(kind__in=names).in_turn().first():
        run_job(state.kind, state.key)


def run_job(name, key=""):
    """Do one job, whether or not it was queued."""
    kind = kinds()[name]
    kind.ensure([key])
    own = kind.states().filter(key=str(key))
    own.update(status=Status.RUNNING)
    job = kind(key)
    try:
        runner.execute(own.get(), job)
    finally:
        job.clean_up()
