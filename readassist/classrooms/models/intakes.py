from django.db import models
from django.utils import timezone

from readassist.accounts.models import User
from readassist.classrooms.models.classes import Classroom
from readassist.library.models import Article


class Stage(models.TextChoices):
    READING = "reading"
    REFUSED = "refused"
    PREVIEW = "preview"
    SAVING = "saving"
    SAVED = "saved"


_WORKERS_STAGES = (Stage.READING, Stage.SAVING)


class IntakeQuerySet(models.QuerySet["Intake"]):
    def waiting(self) -> "IntakeQuerySet":
        return self.filter(stage__in=_WORKERS_STAGES)


class Intake(models.Model):
    """A teacher's text on its way in. A worker reads it, they check it, and a worker saves it."""

    teacher = models.ForeignKey(User, models.CASCADE, related_name="intakes")
    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="intakes")
    stage = models.CharField(max_length=10, choices=Stage)
    # A file's name and its content, or an address and no content.
    origin = models.TextField(blank=True)
    content = models.BinaryField(null=True)
    # The texts that were found there, as `Draft.to_json` gives them. While saving, the chosen one.
    drafts = models.JSONField(default=list)
    problem = models.TextField(blank=True)
    # The teacher's own text that this replaces, and afterwards the saved one.
    article = models.ForeignKey(Article, models.CASCADE, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    objects = IntakeQuerySet.as_manager()

    def __str__(self) -> str:
        return f"intake {self.pk}"

    @property
    def is_waiting(self) -> bool:
        return self.stage in _WORKERS_STAGES
