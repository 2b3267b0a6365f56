from celery import shared_task

from readassist.runtime.queue import enqueue
from readassist.training import jobs
from readassist.training.models import TrainingJob


@shared_task
def train(job_id: int) -> None:
    jobs.run(job_id)


@shared_task
def retrain_if_due() -> None:
    jobs.fail_abandoned()
    # A job that is still waiting may have lost its message; sending it twice does no harm.
    job = TrainingJob.objects.unfinished().first()
    if job is None and jobs.new_clicks() >= jobs.NEW_CLICKS_FOR_NIGHTLY:
        job = TrainingJob.objects.create()
    if job is not None:
        enqueue(train, job.pk)
