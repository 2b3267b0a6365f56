"""Celery workers: running one, and knowing whether one is running."""

import logging
import os
import signal
import socket
import warnings
from contextlib import suppress
from pathlib import Path

from celery import current_app
from celery.apps.worker import Worker
from celery.exceptions import SecurityWarning, WorkerShutdown
from celery.worker import state

from predictors.encoders import hub
from readassist.runtime import presence, processes

# A learner who is waiting for a page comes first.
NICENESS = {"short": 8, "training": 15}


def worker_running(queue: str) -> bool:
    """Whether a worker on any machine, busy or idle, consumes the queue."""
    return bool(presence.present(queue))


def run_worker(queue: str) -> None:
    """Run tasks one at a time in this process. Nothing forks, so CUDA is safe to use."""
    give_way(queue)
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
    with hub.cache_only():  # A training job, which may download, is a process of its own.
        worker.start()
    if worker.exitcode:
        raise SystemExit(worker.exitcode)


def give_way(queue: str) -> None:
    """Lower this process's priority to that of the queue's worker."""
    os.nice(NICENESS[queue])
    # Linux may share the cores among sessions first, by a niceness that each has of its own.
    if os.getsid(0) == os.getpid():
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(NICENESS[queue]))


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
