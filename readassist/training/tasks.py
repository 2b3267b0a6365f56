from celery import shared_task

from readassist.runtime.queue import enqueue
from readassist.runtime.workers import worker_running
from readassist.training import jobs
from readassist.training.models import Action, TrainingJob


@shared_task
def train(job_id: int) -> None:
    jobs.run(job_id)


@shared_task
def resend_waiting() -> None:
    """A job that waits while the worker is idle has lost its message."""
    jobs.fail_abandoned()
    job = TrainingJob.objects.waiting().first()
    if job and worker_running("training") and not TrainingJob.objects.running().exists():
        enqueue(train, job.pk)


@shared_task
def retrain_if_due() -> None:
    jobs.fail_abandoned()
    # A job that is still waiting may have lost its message; sending it twice does no harm.
    job = TrainingJob.objects.unfinished().filter(action=Action.RETRAIN).first()
    if job is None and jobs.new_clicks() >= jobs.NEW_CLICKS_FOR_NIGHTLY:
        job = TrainingJob.objects.create()
    if job is not None:
        enqueue(train, job.pk)
