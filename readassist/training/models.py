from pathlib import Path

from django.conf import settings
from django.db import models, transaction
from django.db.models import F, Value
from django.db.models.functions import Concat
from django.utils import timezone

from readassist.annotations.models import ModelVersion
from readassist.runtime.models import JobState

DEFAULT_KIND = "contextual"
FOLDER_OPTIONS = ("norms", "init_from")


def checkpoints() -> Path:
    """Return the folder from which an interrupted training goes on."""
    return Path(settings.HOME) / "checkpoints"


class Dataset(models.Model):
    """Readings from elsewhere, in the training pool under a name."""

    name = models.CharField(max_length=100, unique=True)

    def __str__(self) -> str:
        return self.name


class ImportedReading(models.Model):
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="readings", db_index=False)
    # The DLU record as JSON text, so that an export gives back what came in.
    record = models.TextField()
    checksum = models.CharField(max_length=64)
    user_id = models.TextField()
    clicks = models.PositiveIntegerField()
    imported_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["dataset", "checksum"], name="imported_once")
        ]

    def __str__(self) -> str:
        return f"imported reading {self.pk}"


class Action(models.TextChoices):
    # Only the nightly task and `readassist retrain` promote their own candidate.
    RETRAIN = "retrain", "Retraining"
    TRAIN = "train", "Training"
    SEARCH = "search", "Search"
    MEASURE = "measure", "Measurement"
    COMPARE = "compare", "Comparison"
    ACTIVATE = "activate", "Activation"


class Status(models.TextChoices):
    QUEUED = "queued", "Waiting"
    RUNNING = "running"
    PROMOTED = "promoted"
    REJECTED = "rejected"
    TOO_LITTLE_DATA = "too-little-data"
    FAILED = "failed"
    DONE = "done"
    CANCELLED = "cancelled"


class TrainingJobQuerySet(models.QuerySet["TrainingJob"]):
    def unfinished(self) -> "TrainingJobQuerySet":
        return self.filter(finished_at=None)

    def waiting(self) -> "TrainingJobQuerySet":
        return self.filter(status=Status.QUEUED).order_by("pk")

    def running(self) -> "TrainingJobQuerySet":
        return self.filter(status=Status.RUNNING)

    def with_versions(self) -> "TrainingJobQuerySet":
        return self.select_related("version", "rival").defer("version__personal", "rival__personal")

    def judged(self) -> "TrainingJobQuerySet":
        return self.filter(status__in=[Status.PROMOTED, Status.REJECTED])


class TrainingJob(models.Model):
    """Any long work for the training worker."""

    action = models.CharField(max_length=10, choices=Action, default=Action.RETRAIN)
    # What it measures, compares or activates; for training, the candidate once that is stored.
    version = models.ForeignKey(ModelVersion, models.PROTECT, null=True, related_name="jobs")
    rival = models.ForeignKey(ModelVersion, models.PROTECT, null=True, related_name="+")
    trials = models.PositiveSmallIntegerField(default=0)
    # Empty for the best kind that this machine can train.
    kind = models.CharField(max_length=40, blank=True)
    # Those of `train_model`'s settings, encoder, norms and init_from that were given.
    options = models.JSONField(default=dict)
    # Whether to store the candidate as a version even if it does not win.
    keep = models.BooleanField(default=False)
    status = models.CharField(max_length=20, choices=Status, default=Status.QUEUED)
    log = models.TextField(blank=True)
    metrics = models.JSONField(default=dict)
    # Unlike `metrics`, this is fit for researchers: it has no figure of a small group.
    result = models.JSONField(default=dict)
    steps = models.PositiveSmallIntegerField(default=0)
    steps_done = models.PositiveSmallIntegerField(default=0)
    restarts = models.PositiveIntegerField(default=0)
    promoted = models.OneToOneField(ModelVersion, models.PROTECT, null=True, related_name="job")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    objects = TrainingJobQuerySet.as_manager()
    # Set by whoever runs the job, to `restarts` as it was then. A restart takes the job from them.
    attempt: int | None = None

    def __str__(self) -> str:
        return f"training job {self.pk}"

    def say(self, line: str) -> None:
        TrainingJob.objects.filter(pk=self.pk).update(
            log=Concat(F("log"), Value(f"{line}\n"), output_field=models.TextField())
        )

    def advance(self, done: int, of: int) -> None:
        TrainingJob.objects.filter(pk=self.pk).update(steps_done=done, steps=of)

    def record(self, **figures: object) -> None:
        self.result |= figures
        self.save(update_fields=["result"])

    @property
    def last_line(self) -> str:
        return self.log.rstrip().rpartition("\n")[2]

    @property
    def is_operators(self) -> bool:
        """Whether it can change the active model, so that only an administrator may stop it."""
        return self.action in (Action.RETRAIN, Action.ACTIVATE)

    @property
    def has_gone_live(self) -> bool:
        return self.promoted_id is not None or "activated" in self.result

    def lock_if_unfinished(self) -> bool:
        """Call it in a transaction. Another process may have ended or restarted the job."""
        self.refresh_from_db(from_queryset=TrainingJob.objects.select_for_update())
        return self.finished_at is None and self.attempt in (None, self.restarts)

    @transaction.atomic
    def finish(self, status: Status, last_line: str) -> None:
        if self.lock_if_unfinished():
            self.say(last_line)
            self.status, self.finished_at = status, timezone.now()
            self.save(update_fields=["status", "finished_at"])
            # This also stops its process, if that is still running.
            JobState.objects.filter(kind="Train", key=str(self.pk)).delete()

    @transaction.atomic
    def fail(self, cause: str) -> None:
        """End a job that cannot go on. A promotion that it has already made stands."""
        self.lock_if_unfinished()
        if self.has_gone_live:
            status = Status.PROMOTED if self.promoted_id else Status.DONE
            self.finish(status, f"The worker will score the remaining articles: {cause}")
        else:
            work = "Training" if self.action == Action.RETRAIN else self.get_action_display()
            self.finish(Status.FAILED, f"{work} failed, and nothing changed: {cause}")

    @transaction.atomic
    def cancel(self) -> None:
        self.lock_if_unfinished()
        if self.has_gone_live:
            self.fail("the job was cancelled.")
        else:
            self.finish(Status.CANCELLED, "Cancelled, and the active model is unchanged.")


class Factsheet(models.Model):
    """What the models page says of a version, copied here since it never opens a model's folder."""

    version = models.OneToOneField(ModelVersion, models.CASCADE, primary_key=True)
    # Only then is it known not to have seen the held-back learners of the imported sets.
    trained_here = models.BooleanField(default=False)
    # Counts of readings and learners, and the settings that are numbers.
    trained_on = models.JSONField(default=dict)
    settings = models.JSONField(default=dict)
    # Overall figures that came with it: on its development file, or from an older job.
    earlier = models.JSONField(default=dict)
    # The latest `predictors.evaluation.breakdown.break_down` on this site's data.
    measured = models.JSONField(default=dict)
    measured_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"factsheet of version {self.version_id}"
