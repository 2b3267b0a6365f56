"""Sending tasks. A lost message is never lost work: periodic sweeps find what was left undone."""

import logging
import time
from collections.abc import Callable
from functools import partial

from celery import Task, current_app
from django.db import transaction
from kombu.exceptions import ChannelError, OperationalError

logger = logging.getLogger(__name__)

# After a failure, sending rests, so that a long import does not wait for the broker each time.
REST_SECONDS = 5
_rest_until = 0.0

# Each says whether somebody's page is waiting for a worker. Long sweeps make way for that.
awaited_work: list[Callable[[], bool]] = []


def enqueue(task: Task, *args: object) -> None:
    """Send the task once the current transaction commits. A broker that is down is only logged."""
    transaction.on_commit(partial(_send, task, args))


def depth(queue: str) -> int | None:
    """How many tasks are waiting, or None if the broker cannot be reached."""
    try:
        with current_app.connection_for_write() as broker, broker._reraise_as_library_errors():
            return int(broker.default_channel._size(queue))
    except (ChannelError, OperationalError):
        return None


def _send(task: Task, args: tuple[object, ...]) -> None:
    global _rest_until
    if time.monotonic() < _rest_until:
        return
    try:
        task.apply_async(args)
    except OperationalError as error:
        _rest_until = time.monotonic() + REST_SECONDS
        logger.warning("The queue is unreachable, so %s was not sent: %s", task.name, error)
