"""The training worker's jobs: starting them, running them, and starting them afresh."""

import shutil
from collections.abc import Callable
from datetime import timedelta

from celery.schedules import crontab
from django.db import transaction
from django.db.models import Sum

from predictors.errors import InputError
from readassist.reading.models import Event
from readassist.runtime.jobs import TRAINING, UPKEEP, Job
from readassist.runtime.locks import lock_for_transaction
from readassist.training.models import Action, ImportedReading, Status, TrainingJob, checkpoints

MOST_WAITING = 3
NEW_CLICKS_FOR_NIGHTLY = 200
INTERRUPTED = "it was interrupted."


class Train(Job):
    """Do what a `TrainingJob` asks for. That row is its record, and outlasts it."""

    lane = TRAINING
    time_limit = timedelta(hours=6)
    most_attempts = 1
    schedule = 60
    runs_alone = True

    _record: TrainingJob | None = None

    @classmethod
    def sweep(cls) -> None:
        cls.ensure(TrainingJob.objects.waiting().values_list("pk", flat=True))
        cls.fail_lost(TrainingJob.objects.running().values_list("pk", flat=True))

    def run(self) -> None:
        self._record = job = _begin(int(self.key))
        if job:
            _work_for(Action(job.action))(job)

    def fail(self, problem: str) -> None:
        if job := self._record or TrainingJob.objects.filter(pk=self.key).first():
            state = self.progress_of(self.key)
            job.fail(f"{state.problem}." if state and state.problem else problem or INTERRUPTED)

    def clean_up(self) -> None:
        shutil.rmtree(checkpoints() / "search", ignore_errors=True)


class RetrainNightly(Job):
    lane = UPKEEP
    schedule = crontab(hour=2, minute=30)

    def run(self) -> None:
        is_under_way = TrainingJob.objects.unfinished().filter(action=Action.RETRAIN).exists()
        if not is_under_way and new_clicks() >= NEW_CLICKS_FOR_NIGHTLY:
            Train.submit(TrainingJob.objects.create().pk)


@transaction.atomic
def start(action: Action, **fields: object) -> TrainingJob:
    """Queue a job from the models page and return it, or the same one if that is under way."""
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
    Train.submit(job.pk)
    return job


@transaction.atomic
def _begin(job_id: int) -> TrainingJob | None:
    job = TrainingJob.objects.unfinished().select_for_update().filter(pk=job_id).first()
    if job is None:
        return None
    if job.has_gone_live:
        job.fail(INTERRUPTED)
        return None
    if job.restarts:
        _clear_checkpoints()  # The stopped process may have written one more.
    job.status, job.attempt = Status.RUNNING, job.restarts
    job.save(update_fields=["status"])
    return job


def _work_for(action: Action) -> Callable[[TrainingJob], None]:
    # Imported here, since only the job's own process needs them.
    from readassist.training import activating, measuring, retraining

    others = {
        Action.MEASURE: measuring.measure,
        Action.COMPARE: measuring.compare,
        Action.ACTIVATE: activating.activate,
    }
    return others.get(action, retraining.retrain)


@transaction.atomic
def restart_running() -> None:
    """Make the running job drop its snapshot and take a new one.

    Call it once an erasure has committed. From then on the job stores nothing of the old one.
    """
    holding_data = TrainingJob.objects.running().exclude(action=Action.ACTIVATE)
    for job in holding_data.select_for_update():
        if job.has_gone_live:
            job.fail("the log has changed.")
            continue
        job.say("The log has changed, so the job starts afresh.")
        job.status, job.restarts = Status.QUEUED, job.restarts + 1
        job.result, job.metrics, job.steps_done = {}, {}, 0
        job.save(update_fields=["status", "restarts", "result", "metrics", "steps_done"])
        Train.cancel(job.pk)
        Train.submit(job.pk)
    _clear_checkpoints()


def _clear_checkpoints() -> None:
    shutil.rmtree(checkpoints(), ignore_errors=True)


def new_clicks() -> int:
    """Look-ups logged or imported since a model was last trained and judged."""
    lookups = Event.objects.lookups().filter(reading__is_simulated=False)
    imported = ImportedReading.objects.all()
    if last := TrainingJob.objects.judged().order_by("created_at").last():
        lookups = lookups.filter(at__gt=last.created_at)
        imported = imported.filter(imported_at__gt=last.created_at)
    return lookups.count() + int(imported.aggregate(total=Sum("clicks", default=0))["total"])
