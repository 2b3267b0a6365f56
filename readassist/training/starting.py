"""Starting a job from the models page."""

from django.db import transaction

from predictors.errors import InputError
from readassist.runtime.locks import lock_for_transaction
from readassist.runtime.queue import enqueue
from readassist.training import tasks
from readassist.training.models import Action, TrainingJob

MOST_WAITING = 3


@transaction.atomic
def start(action: Action, **fields: object) -> TrainingJob:
    """The new job, or the same one if it is already under way."""
    lock_for_transaction("jobs")
    alike = TrainingJob.objects.unfinished().filter(action=action)
    if same := alike.filter(**fields).first():
        return same
    # Researchers' jobs never keep an administrator from asking.
    if action == Action.ACTIVATE and alike.exists():
        raise InputError("Another activation is under way. Wait for it, or cancel it.")
    if action != Action.ACTIVATE and TrainingJob.objects.waiting().count() >= MOST_WAITING:
        raise InputError(f"{MOST_WAITING} jobs are waiting already. Wait for one, or cancel it.")
    job = TrainingJob.objects.create(action=action, **fields)
    enqueue(tasks.train, job.pk)
    return job
