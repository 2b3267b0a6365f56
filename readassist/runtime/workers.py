"""Celery workers: running one, and knowing whether one is running."""

import logging
import os
import signal
import socket
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from celery import current_app
from celery.apps.worker import Worker
from celery.exceptions import SecurityWarning, WorkerShutdown
from celery.worker import state
from kombu.exceptions import OperationalError

from readassist.runtime import presence, processes
from readassist.runtime.errors import StartupError

# A learner who is waiting for a page comes first.
NICENESS = {"short": 8, "training": 15}


def worker_running(queue: str) -> bool:
    """Whether a worker on any machine, busy or idle, consumes the queue."""
    return bool(presence.present(queue))


@contextmanager
def worker_for(queue: str) -> Iterator[None]:
    """Have a worker on the queue. One that had to be started is stopped afterwards."""
    _check_broker()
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
    _give_way(NICENESS[queue])
    processes.bind_children()
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks would import every view.
    # Celery objects to root on every start. Messages are JSON, which cannot carry code.
    warnings.simplefilter("ignore", SecurityWarning)
    worker = _Worker(
        app=current_app._get_current_object(),
        hostname=f"{queue}@{socket.gethostname()}",
        queues=[queue],
        pool="solo",
        concurrency=1,
        quiet=True,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    presence.show(queue)
    worker.start()
    if worker.exitcode:
        raise SystemExit(worker.exitcode)


def _give_way(niceness: int) -> None:
    """Linux may share the cores among sessions first, by a niceness that each has of its own."""
    os.nice(niceness)
    if os.getsid(0) == os.getpid():
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(niceness))


class _Worker(Worker):
    def install_platform_tweaks(self, worker: Worker) -> None:
        """Celery's own handlers are talkative, and slow to wake an idle worker."""
        for number in processes.ENDING_SIGNALS:
            signal.signal(number, _stop_after_task)


def _stop_after_task(*_: object) -> None:
    first_request = state.should_stop is None
    state.should_stop = os.EX_OK
    if first_request and not state.reserved_requests:
        # This may cut into a query on the queue, and psycopg warns when it then cannot roll back.
        logging.getLogger("psycopg").setLevel(logging.ERROR)
        raise WorkerShutdown(os.EX_OK)


def _check_broker() -> None:
    try:
        with current_app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError as error:
        raise StartupError(f"Cannot reach the task queue: {error}") from error
