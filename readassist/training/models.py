from django.db import models, transaction
from django.db.models import F, Value
from django.db.models.functions import Concat
from django.utils import timezone

from readassist.scoring.models import ModelVersion

DEFAULT_KIND = "contextual"
FOLDER_OPTIONS = ("norms", "init_from")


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


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    PROMOTED = "promoted"
    REJECTED = "rejected"
    TOO_LITTLE_DATA = "too-little-data"
    FAILED = "failed"


class TrainingJobQuerySet(models.QuerySet["TrainingJob"]):
    def unfinished(self) -> "TrainingJobQuerySet":
        return self.filter(finished_at=None)

    def judged(self) -> "TrainingJobQuerySet":
        return self.filter(status__in=[Status.PROMOTED, Status.REJECTED])


class TrainingJob(models.Model):
    # Empty for the best kind that this machine can train.
    kind = models.CharField(max_length=40, blank=True)
    # Those of `train_model`'s settings, encoder, norms and init_from that were given.
    options = models.JSONField(default=dict)
    # Whether to store the candidate as a version even if it does not win.
    keep = models.BooleanField(default=False)
    status = models.CharField(max_length=20, choices=Status, default=Status.QUEUED)
    log = models.TextField(blank=True)
    metrics = models.JSONField(default=dict)
    promoted = models.OneToOneField(ModelVersion, models.PROTECT, null=True, related_name="job")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    objects = TrainingJobQuerySet.as_manager()

    def __str__(self) -> str:
        return f"training job {self.pk}"

    def say(self, line: str) -> None:
        TrainingJob.objects.filter(pk=self.pk).update(
            log=Concat(F("log"), Value(f"{line}\n"), output_field=models.TextField())
        )

    def lock_if_unfinished(self) -> bool:
        """Call it in a transaction. Another process may have ended the job."""
        self.refresh_from_db(from_queryset=TrainingJob.objects.select_for_update())
        return self.finished_at is None

    @transaction.atomic
    def finish(self, status: Status, last_line: str) -> None:
        if self.lock_if_unfinished():
            self.say(last_line)
            self.status, self.finished_at = status, timezone.now()
            self.save(update_fields=["status", "finished_at"])

    @transaction.atomic
    def fail(self, cause: str) -> None:
        """End a job that cannot go on. A promotion that it has already made stands."""
        self.lock_if_unfinished()
        if self.promoted_id is None:
            self.finish(Status.FAILED, f"Training failed, and nothing changed: {cause}")
        else:
            self.finish(Status.PROMOTED, f"The worker will score the remaining articles: {cause}")
