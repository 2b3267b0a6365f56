"""Running jobs: claiming, watching, retrying and failing them, the same way for every kind.

Whoever runs a job holds an advisory lock on it, so a job that is marked as running and is not
locked has lost its process.
"""

import logging
import os
import signal
import socket
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

import psycopg
from django.db import OperationalError, connection, transaction
from django.db.models import F
from django.utils import timezone

from predictors.errors import InputError
from readassist.runtime import crashes, processes
from readassist.runtime.jobs import LANES, MODELS, Cancelled, Job, Lane, kinds
from readassist.runtime.locks import advisory_lock
from readassist.runtime.models import JobState, JobStateQuerySet, Status

TICK_SECONDS = 0.5
# How long a stopping worker waits for the jobs that are about to end.
GRACE_SECONDS = 2
CRASHED = "it was interrupted, perhaps for want of memory"
_DATABASE_IS_DOWN = (OperationalError, psycopg.OperationalError)

logger = logging.getLogger(__name__)


def execute(state: JobState, job: Job) -> None:
    """Do a claimed job in this thread, and record its failure or its end."""
    try:
        job.run()
    except Cancelled:
        return
    except OperationalError:
        raise
    except InputError as error:
        _fail(state, job, told=str(error))
    except Exception as error:
        logger.exception("The job %s failed", state)
        _fail(state, job, cause=f"it raised {type(error).__name__}")
    else:
        _row(state).running().delete()
        _row(state).waiting().update(attempts=0)  # It was submitted again meanwhile.


def save_progress(state: JobState, job: Job) -> None:
    """Copy a job's progress to its row, and tell the job if the row is gone."""
    with suppress(OperationalError), _borrowed_connection():
        if job.progress[1]:
            done, total = job.progress
            _row(state).update(done=done, total=total)
        job.is_cancelled = not _row(state).exists()


def recover(own: frozenset[int] = frozenset(), **_: object) -> None:
    """Retry or fail the jobs whose process has died, and forget the failures that have rested."""
    JobState.objects.failed().filter(until__lt=timezone.now()).delete()
    JobState.objects.exclude(kind__in=kinds()).delete()
    for state in JobState.objects.running().exclude(pk__in=own):
        with advisory_lock(_lock_name(state), wait=False) as is_abandoned:
            if is_abandoned and _row(state).running().exists():
                _count_crash(state, job := kinds()[state.kind](state.key))
                job.clean_up()


def run(
    state: JobState,
    stopping: threading.Event | None = None,
    each_tick: Callable[[], None] = lambda: None,
) -> bool:
    """Claim a waiting job and see it to its end. Return False if it could not be claimed."""
    kind = kinds()[state.kind]
    with ExitStack() as locks:
        for name in [_lock_name(state), *([kind.lock_name()] if kind.runs_alone else [])]:
            if not locks.enter_context(advisory_lock(name, wait=False)):
                return False
        now = timezone.now()
        started = {"status": Status.RUNNING, "since": now, "until": now + kind.time_limit}
        if not _row(state).waiting().update(attempts=F("attempts") + 1, **started):
            return False
        job = kind(state.key)
        # After a crash it runs apart, so that it cannot take other jobs down again.
        is_apart = kind.lane.niceness is not None or state.attempts > 0
        work = _Process(state, kind.lane) if is_apart else _Thread(state, job)
        try:
            _watch(state, job, work, stopping or threading.Event(), each_tick)
        finally:
            work.end()
            job.clean_up()
    return True


class _Thread(threading.Thread):
    """A job inside the worker, where the models are already loaded."""

    has_crashed = False

    def __init__(self, state: JobState, job: Job) -> None:
        super().__init__(name=f"job {state}", daemon=True)
        self._state, self._job = state, job
        self.start()

    def run(self) -> None:
        with suppress(OperationalError), _borrowed_connection():
            execute(self._state, self._job)

    def has_ended(self, timeout: float) -> bool:
        self.join(timeout)
        return not self.is_alive()

    def end(self) -> None:
        """Stop the job. A thread cannot be killed, so the worker stops and is started again."""
        self._job.is_cancelled = True
        if self.is_alive():
            os.kill(os.getpid(), signal.SIGTERM)


class _Process:
    """A job in a process of its own."""

    def __init__(self, state: JobState, lane: Lane) -> None:
        self._child = processes.Child("run_job", str(state.pk), niceness=lane.niceness or 0)

    @property
    def has_crashed(self) -> bool:
        return self._child.exit_code() != os.EX_TEMPFAIL

    def has_ended(self, timeout: float) -> bool:
        return self._child.wait(timeout) is not None

    def end(self) -> None:
        processes.stop([self._child], grace=1)


def _watch(
    state: JobState,
    job: Job,
    work: _Thread | _Process,
    stopping: threading.Event,
    each_tick: Callable[[], None],
) -> None:
    deadline = time.monotonic() + job.time_limit.total_seconds()
    connection.close()  # Back to the pool, while the job takes its time.
    while not work.has_ended(TICK_SECONDS):
        each_tick()
        save_progress(state, job)
        if job.is_cancelled and isinstance(work, _Process):
            return
        if stopping.is_set():
            if isinstance(work, _Thread):
                work.join(GRACE_SECONDS)
            _put_back(state)
            return
        if time.monotonic() > deadline:
            cause = f"it ran past the limit of {job.time_limit}"
            _fail(state, job, told=cause, cause=cause)
            return
    # Neither of these touches a job that has ended in good order.
    while True:
        with suppress(OperationalError), _borrowed_connection():
            if work.has_crashed and not stopping.is_set():
                _count_crash(state, job)
            else:
                _put_back(state)
            return
        if stopping.wait(TICK_SECONDS):
            return


def _put_back(state: JobState) -> None:
    """Queue it again as if it had not begun: a stop or a database that is down is not its fault."""
    _row(state).running().update(status=Status.WAITING, attempts=F("attempts") - 1)


def _count_crash(state: JobState, job: Job) -> None:
    if _row(state).running().filter(attempts__gte=job.most_attempts).exists():
        logger.error("The job %s failed: %s", state, CRASHED)
        _fail(state, job, cause=CRASHED)
    else:
        _row(state).running().update(status=Status.WAITING, since=timezone.now())


@transaction.atomic
def _fail(state: JobState, job: Job, *, told: str = "", cause: str = "") -> None:
    """Record a failure. `told` goes to whoever waits, and `cause` to the Status page."""
    now = timezone.now()
    ended = {"status": Status.FAILED, "since": now, "until": now + job.rest, "problem": cause}
    if _row(state).running().update(attempts=int(cause == CRASHED), **ended):
        job.fail(told)


def _row(state: JobState) -> JobStateQuerySet:
    return JobState.objects.filter(pk=state.pk)


def _lock_name(state: JobState) -> str:
    return f"job:{state.pk}"


@contextmanager
def _borrowed_connection() -> Iterator[None]:
    try:
        yield
    finally:
        connection.close()


class Runner:
    """Keeps the slots of one queue's lanes filled, each job watched by a thread of its own."""

    def __init__(self, queue: str, bell: threading.Event) -> None:
        self._lanes = {lane.name: lane for lane in LANES if lane.queue == queue}
        self._bell, self._stopping = bell, threading.Event()
        self._running: dict[int, tuple[JobState, threading.Thread]] = {}
        self._not_before: dict[int | Lane, float] = {}
        self._loop = threading.Thread(target=self._keep_filling, name="runner", daemon=True)

    def start(self) -> None:
        self._loop.start()

    def stop(self) -> None:
        """Put back whatever does not end within a moment. None of it counts as a crash."""
        self._stopping.set()
        self._bell.set()
        self._loop.join(GRACE_SECONDS)
        deadline = time.monotonic() + GRACE_SECONDS + 3 * TICK_SECONDS
        for _, thread in list(self._running.values()):
            thread.join(max(0, deadline - time.monotonic()))
        crashes.forgive_unfinished()

    def _keep_filling(self) -> None:
        recover_at = 0.0
        while not self._stopping.is_set():
            self._bell.clear()
            try:
                with suppress(*_DATABASE_IS_DOWN), _borrowed_connection():
                    if (now := time.monotonic()) > recover_at:
                        recover(frozenset(self._running))
                        recover_at = now + 5
                    self._fill()
            except Exception:
                logger.exception("Cannot start jobs")
            self._bell.wait(1)  # A message rings it sooner, so a lost one costs a second.

    def _fill(self) -> None:
        now = time.monotonic()
        self._not_before = {each: at for each, at in self._not_before.copy().items() if at > now}
        running = [state for state, _ in self._running.copy().values()]
        by_lane = Counter(state.lane for state in running)
        by_owner = Counter((state.lane, state.owner_id) for state in running)
        free = [name for name, lane in self._lanes.items() if by_lane[name] < lane.slots]
        ours = JobState.objects.filter(lane__in=free, machine__in=["", socket.gethostname()])
        for state in ours.waiting().in_turn():
            lane = self._lanes[state.lane]
            if state.owner_id is None:
                may_start = lane not in self._not_before
            else:
                may_start = by_owner[lane.name, state.owner_id] < lane.slots_each
            is_taken = state.pk in self._running or state.pk in self._not_before
            if may_start and not is_taken and by_lane[lane.name] < lane.slots:
                by_lane[lane.name] += 1
                by_owner[lane.name, state.owner_id] += 1
                thread = threading.Thread(target=self._see_to, args=[state, lane], daemon=True)
                self._running[state.pk] = state, thread
                thread.start()

    def _see_to(self, state: JobState, lane: Lane) -> None:
        began, was_claimed = time.monotonic(), False
        try:
            with suppress(*_DATABASE_IS_DOWN), _borrowed_connection():
                was_claimed = run(state, self._stopping)
        finally:
            now = time.monotonic()
            if not was_claimed:
                self._not_before[state.pk] = now + 1
            elif lane is MODELS and state.owner_id is None and _is_machine_busy():
                # The backlog takes half of its share, and leaves the rest to pages.
                self._not_before[lane] = now + (now - began)
            del self._running[state.pk]
            self._bell.set()


def _is_machine_busy() -> bool:
    return os.getloadavg()[0] > (os.cpu_count() or 1) + 1
