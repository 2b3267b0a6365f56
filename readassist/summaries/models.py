from django.db import models
from django.db.models import Q
from django.utils import timezone

from readassist.accounts.models import User
from readassist.reading.models import Reading


class SummaryQuerySet(models.QuerySet["Summary"]):
    def open_to(self, learner: User) -> "SummaryQuerySet":
        return self.filter(reading__in=Reading.objects.open_to(learner))

    def waiting(self) -> "SummaryQuerySet":
        return self.filter(feedback__isnull=True)


class Summary(models.Model):
    """The learner's latest for a reading."""

    reading = models.OneToOneField(Reading, models.CASCADE, primary_key=True)
    text = models.TextField()
    # As `feedback.feedback_on` gives it. Null until the worker has been, and empty if it failed.
    feedback = models.JSONField(null=True)
    written_at = models.DateTimeField(default=timezone.now)

    objects = SummaryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "summaries"
        indexes = [
            models.Index(
                fields=["written_at"], condition=Q(feedback__isnull=True), name="waiting_summaries"
            )
        ]

    def __str__(self) -> str:
        return f"summary of reading {self.reading_id}"
