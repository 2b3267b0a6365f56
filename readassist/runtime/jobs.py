"""Background jobs: how to declare a kind, queue one, follow it and cancel it.

A job is a row of `JobState` from when it is queued until it is done. `runner.py` runs it.
"""

from collections.abc import Iterable
from datetime import timedelta
from functools import cache
from importlib import import_module
from typing import Any, ClassVar, NamedTuple

from celery.schedules import crontab
from django.conf import settings
from django.db.models import Max, Q
from django.utils import timezone

from readassist.runtime import queue
from readassist.runtime.models import JobState, JobStateQuerySet, Status

# Each further job of one person is placed this much later, so that others get in between.
_TURN = timedelta(seconds=10)


class Lane(NamedTuple):
    """Jobs that share a worker's slots. A job never waits for one in another lane."""

    name: str
    queue: str
    slots: int
    slots_each: int = 1
    # A job that waits longer than this means that a worker is stuck.
    patience: timedelta | None = None
    # If set, each job gets a process of its own at this priority, which gives its memory back.
    niceness: int | None = None


UPKEEP = Lane("upkeep", "short", slots=1, patience=timedelta(seconds=30))
QUICK = Lane("quick", "short", slots=3, patience=timedelta(minutes=2))
NETWORK = Lane("network", "short", slots=6, slots_each=3)
MODELS = Lane("models", "short", slots=1)
BULK = Lane("bulk", "short", slots=5, niceness=8)
TRAINING = Lane("training", "training", slots=1, patience=timedelta(minutes=1), niceness=15)
LANES = (UPKEEP, QUICK, NETWORK, MODELS, BULK, TRAINING)

_kinds: dict[str, type["Job"]] = {}


class Cancelled(Exception):
    """Raised in a job that is no longer wanted, when it next reports progress."""


class Job:
    """A kind of background work. Subclass it, write `run`, and list its module in `JOB_MODULES`.

    One job is known by its kind and a key, which is usually the id of the row that it works on.
    """

    lane: ClassVar[Lane] = QUICK
    time_limit: ClassVar[timedelta] = timedelta(minutes=5)
    # How many times it may end its process before it fails. A restart of the site is not one.
    most_attempts: ClassVar[int] = 2
    # How long after a failure `ensure` leaves it alone.
    rest: ClassVar[timedelta] = timedelta(hours=1)
    # When `sweep` is called: every so many seconds, or at set times.
    schedule: ClassVar[float | crontab | None] = 15
    # Whether only one job of the kind may run at a time, on all machines together.
    runs_alone: ClassVar[bool] = False
    # It goes before the other kinds in its lane that were queued up to this much earlier.
    head_start: ClassVar[timedelta] = timedelta()

    def __init_subclass__(cls) -> None:
        _kinds[cls.__name__] = cls

    def __init__(self, key: object = "") -> None:
        self.key = str(key)
        self.progress = (0, 0)
        self.is_cancelled = False

    def run(self) -> None:
        """Do the work. It may be called again after an interruption, or when nothing is left."""
        raise NotImplementedError

    def fail(self, problem: str) -> None:
        """Tell whoever waits that the job has failed. `problem` is an InputError's text, if any."""

    def clean_up(self) -> None:
        """Remove what an attempt has left behind, however it ended."""

    def report(self, done: int, total: int) -> None:
        """Show how far the job has come, and stop here if it was cancelled."""
        self.progress = (done, total)
        if self.is_cancelled:
            raise Cancelled

    @classmethod
    def sweep(cls) -> None:
        """Queue the work that is due with `ensure`, and drop what has expired."""
        cls.ensure([""])

    @classmethod
    def submit(cls, key: object = "", owner: int | None = None) -> None:
        """Queue a job now, or once more if it is running. `owner` is the user who waits for it."""
        turn = timezone.now() - cls.head_start
        if owner is not None:
            own = JobState.objects.filter(owner=owner, lane=cls.lane.name).unfailed()
            if last := own.aggregate(last=Max("turn"))["last"]:
                turn = max(turn, last + _TURN)
        JobState.objects.bulk_create(
            [cls._state(key, owner_id=owner, turn=turn)],
            update_conflicts=True,
            unique_fields=["kind", "key"],
            update_fields=["status", "owner", "turn", "since"],
        )
        queue.wake(cls.lane.queue)

    @classmethod
    def ensure(cls, keys: Iterable[object], machine: str = "") -> None:
        """Queue each of these jobs unless it is queued, running or resting after a failure."""
        turn = timezone.now() - cls.head_start
        states = [cls._state(key, machine=machine, turn=turn) for key in keys]
        JobState.objects.bulk_create(states, ignore_conflicts=True)

    @classmethod
    def fail_lost(cls, begun: Iterable[object]) -> None:
        """Fail the work that began under no job of this site, as in a restored backup."""
        for key in begun:
            if not cls.progress_of(key):
                cls(key).fail("")

    @classmethod
    def cancel(cls, key: object = "") -> None:
        """Take a job out of the queue, or stop it within a second if it is running."""
        cls.states().filter(key=str(key)).delete()

    @classmethod
    def states(cls) -> JobStateQuerySet:
        return JobState.objects.filter(kind=cls.__name__)

    @classmethod
    def progress_of(cls, key: object) -> JobState | None:
        return cls.states().filter(key=str(key)).first()

    @classmethod
    def lock_name(cls) -> str:
        """Name the advisory lock that a kind which runs alone holds, for commands to take too."""
        return f"job:{cls.__name__}"

    @classmethod
    def _state(cls, key: object, **fields: Any) -> JobState:
        return JobState(kind=cls.__name__, key=str(key), lane=cls.lane.name, **fields)


class Sweep(Job):
    """Call the `sweep` of the kind that the key names. The scheduler queues these."""

    lane = UPKEEP
    time_limit = timedelta(minutes=10)
    rest = timedelta(minutes=1)
    schedule = None

    def run(self) -> None:
        if kind := kinds().get(self.key):
            kind.sweep()


@cache
def kinds() -> dict[str, type[Job]]:
    """Return every kind of job by its name."""
    for name in settings.JOB_MODULES:
        import_module(name)
    return _kinds


def waiting_by_queue() -> dict[str, JobStateQuerySet]:
    return {
        name: JobState.objects.waiting().filter(
            lane__in=[lane.name for lane in LANES if lane.queue == name]
        )
        for name in settings.CELERY_TASK_QUEUES
    }


def oldest_overdue(queue_name: str) -> JobState | None:
    """Find a job that shows the queue's workers to be stuck, whether or not they are alive."""
    now, overdue = timezone.now(), Q(pk__in=[])
    for lane in (each for each in LANES if each.queue == queue_name):
        own = Q(lane=lane.name)
        # A worker that is well ends a job at its time limit.
        overdue |= own & Q(status=Status.RUNNING, until__lt=now - timedelta(minutes=1))
        is_busy = lane.niceness and JobState.objects.running().filter(own).exists()
        if lane.patience and not is_busy:
            overdue |= own & Q(status=Status.WAITING, since__lt=now - lane.patience)
    return JobState.objects.filter(overdue).order_by("since").first()
