"""The workers and the scheduler: running one, and knowing which run, on any machine."""

import atexit
import logging
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
import warnings
from contextlib import suppress
from datetime import datetime
from typing import Any

import psycopg
from celery import current_app
from celery.apps.worker import Worker
from celery.beat import PersistentScheduler, ScheduleEntry, Service
from celery.exceptions import SecurityWarning, WorkerShutdown
from celery.worker import state
from django.conf import settings
from django.db import OperationalError, connection

from predictors.ml import hub
from readassist.runtime import locks, processes
from readassist.runtime.backend.base import has_hung_up
from readassist.runtime.jobs import TRAINING, Sweep, kinds
from readassist.runtime.queue import bell
from readassist.runtime.runner import Runner, is_stuck

SCHEDULER = "scheduler"
_ASK_TORCH = "from predictors.ml.backbones import name_of_device; print(name_of_device())"


def show(role: str) -> None:
    """Show this process as running for as long as it lives. `role` is a queue, or `SCHEDULER`."""
    threading.Thread(target=_hold, args=[role], name="presence", daemon=True).start()


def present(role: str) -> list[str]:
    """List the machine and the device of each running process of a role."""
    return locks.holders(_lock(role))


def started(role: str) -> dict[str, datetime]:
    """Return, for each machine with a process of this role, when its newest began."""
    found = sorted((began, name) for name, began in locks.sessions(_lock(role)) if began)
    return {name.partition(" ")[0]: began for began, name in found}


def machine(hostname: str) -> str:
    """Shorten a host name for showing, which leaves room for its device."""
    return hostname[:24]


def _hold(role: str) -> None:
    """Take the lock again whenever Postgres has restarted."""
    name, device = machine(socket.gethostname()), None
    while True:
        with suppress(psycopg.OperationalError), locks.connect() as session:
            session.execute("SELECT pg_advisory_lock_shared(%s)", [locks.key(_lock(role))])
            device = device or ("" if role == SCHEDULER else f" ({_device()})")
            session.execute("SELECT set_config('application_name', %s, false)", [name + device])
            has_hung_up(session.fileno(), wait=True)
        time.sleep(0.2)


def _device() -> str:
    """Importing torch takes seconds and a lot of memory, so a child does, if a GPU may be here."""
    if not (shutil.which("nvidia-smi") or shutil.which("rocm-smi") or sys.platform == "darwin"):
        return "CPU"
    asked = subprocess.run([sys.executable, "-P", "-c", _ASK_TORCH], capture_output=True, text=True)
    return asked.stdout.strip() or "CPU"


def _lock(role: str) -> str:
    return f"worker:{role}"


def worker_running(queue: str) -> bool:
    """Say whether a worker on any machine, busy or idle, consumes the queue."""
    return bool(present(queue))


def run_worker(queue: str) -> None:
    """Run the queue's jobs until a signal comes. Nothing forks, so CUDA is safe to use."""
    if queue == TRAINING.queue:
        os.nice(TRAINING.niceness or 0)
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
    kinds()
    show(queue)
    runner = Runner(queue, bell)
    with hub.cache_only():  # A job that may download is a process of its own.
        runner.start()
        try:
            worker.start()
        finally:
            runner.stop()
            # Python's own shutdown can abort if an unfinished job is inside native code.
            if any(each.name.startswith("job ") for each in threading.enumerate()):
                atexit.register(os._exit, int(is_stuck.is_set()))
    if worker.exitcode:
        raise SystemExit(worker.exitcode)


class _Worker(Worker):
    def install_platform_tweaks(self, worker: Worker) -> None:
        """Replace Celery's own handlers, which are talkative, and slow to wake an idle worker."""
        for number in processes.ENDING_SIGNALS:
            signal.signal(number, _stop_after_task)


def _stop_after_task(*_: object) -> None:
    first_request = state.should_stop is None
    state.should_stop = os.EX_OK
    if first_request and not state.reserved_requests:
        # This may cut into a query on the queue, and psycopg warns when it then cannot roll back.
        logging.getLogger("psycopg").setLevel(logging.ERROR)
        raise WorkerShutdown(os.EX_OK)


def run_scheduler() -> None:
    """Queue each kind's sweep on its schedule. One that fell due while it was off runs at once."""
    current_app.conf.beat_schedule |= {
        name: {"task": name, "schedule": kind.schedule}
        for name, kind in kinds().items()
        if kind.schedule
    }
    show(SCHEDULER)
    path = str(settings.HOME / "schedule")
    Service(current_app, _Scheduler.max_interval, path, _Scheduler).start()


class _Scheduler(PersistentScheduler):
    max_interval = 30

    def apply_entry(self, entry: ScheduleEntry, producer: Any = None) -> None:
        """Queue a sweep as a job, which cannot pile up while a worker is busy or down."""
        if entry.task not in kinds():
            super().apply_entry(entry)
            return
        with suppress(OperationalError):
            Sweep.ensure([entry.task])
        connection.close()

    @property
    def producer(self) -> None:
        """Keep no connection: Celery would wait on it for as long as the broker is down."""
