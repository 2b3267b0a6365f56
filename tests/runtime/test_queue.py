import pytest
from celery import current_app
from django.db import transaction

from readassist.runtime.queue import enqueue, wake
from tests.runtime.probe import tasks

pytestmark = pytest.mark.django_db


def drain(queue):
    with current_app.connection_for_write() as broker:
        return broker.default_channel.queue_purge(queue)


@pytest.fixture(autouse=True)
def empty_queues():
    drain("short")
    drain("training")


def test_tasks_go_to_their_queues_on_commit(django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        enqueue(tasks.note, "one")
        enqueue(tasks.note, "two")
        wake("training")
        assert drain("short") == 0
    assert (drain("short"), drain("training")) == (2, 1)


def test_a_rollback_sends_nothing(django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True), transaction.atomic():
        enqueue(tasks.note, "never")
        transaction.set_rollback(True)
    assert drain("short") == 0
