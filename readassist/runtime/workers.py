"""Celery workers: running one, and knowing whether one is running."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psycopg
from celery import current_app

from readassist.runtime import locks, processes
from readassist.runtime.backend.base import has_hung_up
from readassist.runtime.errors import StartupError

TRAINING_NICENESS = 15


def worker_running(queue: str) -> bool:
    """Whether a worker on any machine, busy or idle, consumes the queue."""
    return locks.is_locked(_presence(queue))


@contextmanager
def worker_for(queue: str) -> Iterator[None]:
    """Have a worker on the queue. One that had to be started is stopped afterwards."""
    if worker_running(queue):
        yield
        return
    worker = processes.Child("worker", queue)
    try:
        while not worker_running(queue):
            if worker.wait(0.05) is not None:
                raise StartupError(f"The {queue} worker did not start; its error is above.")
        yield
    finally:
        processes.stop([worker])


def run_worker(queue: str) -> None:
    """Run tasks one at a time in this process. Nothing forks, so CUDA is safe to use."""
    if queue == "training":
        os.nice(TRAINING_NICENESS)
    processes.bind_children()
    threading.Thread(target=_show_presence, args=[queue], name="presence", daemon=True).start()
    worker = current_app.Worker(
        hostname=f"{queue}-{os.getpid()}",
        queues=[queue],
        pool="solo",
        concurrency=1,
        quiet=True,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    worker.start()
    if worker.exitcode:
        raise SystemExit(worker.exitcode)


def _show_presence(queue: str) -> None:
    """Hold a shared lock for life, taking it again whenever Postgres has restarted."""
    while True:
        with suppress(psycopg.OperationalError), locks.connect() as session:
            session.execute("SELECT pg_advisory_lock_shared(%s)", [locks.key(_presence(queue))])
            has_hung_up(session.fileno(), wait=True)
        time.sleep(0.2)


def _presence(queue: str) -> str:
    return f"worker:{queue}"
