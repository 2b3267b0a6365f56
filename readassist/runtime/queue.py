"""Messages to the workers, through Celery. A lost one is never lost work."""

import logging
import threading
import time
from functools import partial

from celery import Task, current_app, shared_task
from django.db import transaction
from kombu.exceptions import OperationalError

logger = logging.getLogger(__name__)

# After a failure, sending rests, so that a long import does not wait for the broker each time.
REST_SECONDS = 5
_rest_until = 0.0

# In a worker, its runner waits on this.
bell = threading.Event()


def enqueue(task: Task, *args: object) -> None:
    """Send the task once the current transaction commits. A broker that is down is only logged."""
    transaction.on_commit(partial(_send, task, args))


def wake(queue: str) -> None:
    """Tell a worker of this queue that a job is waiting."""
    enqueue({"short": wake_short, "training": wake_training}[queue])


def is_reachable() -> bool:
    try:
        with current_app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError:
        return False
    return True


@shared_task(base=Task)
def wake_short() -> None:
    bell.set()


@shared_task(base=Task)
def wake_training() -> None:
    bell.set()


def _send(task: Task, args: tuple[object, ...]) -> None:
    global _rest_until
    if time.monotonic() < _rest_until:
        return
    try:
        task.apply_async(args)
    except OperationalError as error:
        _rest_until = time.monotonic() + REST_SECONDS
        logger.warning("The queue is unreachable, so %s was not sent: %s", task.name, error)
