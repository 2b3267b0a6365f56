from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class FeedQuerySet(models.QuerySet["Feed"]):
    def due(self) -> "FeedQuerySet":
        return self.filter(next_poll_at__lte=timezone.now()).order_by("next_poll_at")


class Feed(models.Model):
    url = models.CharField(max_length=2000, unique=True)
    title = models.CharField(max_length=200, blank=True)
    # The headers of a conditional request. Empty while some of the feed's entries are waiting.
    conditions = models.JSONField(default=dict)
    polled_at = models.DateTimeField(null=True)
    next_poll_at = models.DateTimeField(default=timezone.now)
    imported = models.PositiveIntegerField(default=0)
    problem = models.TextField(blank=True)

    objects = FeedQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title or self.url


class TriedEntry(models.Model):
    """An entry that a poll has tried to import, so that later polls can leave it alone."""

    feed = models.ForeignKey(Feed, models.CASCADE, related_name="attempts", db_index=False)
    entry_hash = models.CharField(max_length=64)
    tries_left = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["feed", "entry_hash"], name="one_attempt")]

    def __str__(self) -> str:
        return f"attempt {self.pk}"


class Stage(models.TextChoices):
    WAITING = "waiting", _("Waiting to start…")
    DOWNLOADING = "downloading", _("Downloading the archive…")
    PAUSED = "paused", _("Waiting to try the server again…")
    SORTING = "sorting", _("Finding the newest articles…")
    IMPORTING = "importing", _("Importing articles…")
    FINISHED = "finished", _("The import has finished.")
    STOPPED = "stopped", _("The import was stopped. Start it again to go on from there.")
    FAILED = "failed", _("The import failed.")


class ArchiveImportQuerySet(models.QuerySet["ArchiveImport"]):
    def unfinished(self) -> "ArchiveImportQuerySet":
        return self.filter(finished_at=None)

    def end(self, stage: Stage, **fields: Any) -> None:
        self.unfinished().update(stage=stage, finished_at=timezone.now(), **fields)


class ArchiveImport(models.Model):
    """One run of the Wikinews import."""

    limit = models.PositiveIntegerField(null=True)
    # The worker resumes its own runs, but not one that somebody ended at a terminal.
    by_worker = models.BooleanField(default=False)
    starts_without_progress = models.PositiveSmallIntegerField(default=0)
    stage = models.CharField(max_length=20, choices=Stage, default=Stage.WAITING)
    # In bytes or articles, by the stage. The total is 0 when it is not known.
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    imported = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0)
    failed = models.PositiveIntegerField(default=0)
    problem = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    objects = ArchiveImportQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["finished_at"],
                condition=Q(finished_at=None),
                nulls_distinct=False,
                name="one_unfinished_import",
            )
        ]

    def __str__(self) -> str:
        return f"import {self.pk} of Wikinews"
