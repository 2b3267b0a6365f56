import numpy as np
from django.db import models
from django.db.models import Q
from django.utils import timezone
from numpy.typing import ArrayLike, NDArray

from readassist.library.models import ArticleVersion

SHIPPED = "default"
BUILT_IN = (SHIPPED, "frequency")


def pack(values: ArrayLike) -> bytes:
    """Half precision is finer than any model's judgement, and keeps an article's row small."""
    return np.asarray(values, dtype="<f2").tobytes()


def unpack(data: bytes | memoryview) -> NDArray[np.float32]:
    return np.frombuffer(data, dtype="<f2").astype(np.float32)


class ModelVersionQuerySet(models.QuerySet["ModelVersion"]):
    def previously_active(self) -> "ModelVersionQuerySet":
        return self.filter(is_active=False, activated_at__isnull=False).order_by("-activated_at")


class ModelVersion(models.Model):
    """A look-up model. The row holds all that a web process needs; the weights are for workers."""

    kind = models.CharField(max_length=40)
    # A model is either part of the program, under this name, or a folder in the site's storage.
    built_in = models.CharField(max_length=20, blank=True)
    folder = models.CharField(max_length=200, blank=True)
    fingerprint = models.CharField(max_length=64, unique=True)
    threshold = models.FloatField()
    personal = models.JSONField()
    cohorts = models.JSONField(default=dict)
    # When the newest of this site's readings that it was trained on began.
    data_cutoff = models.DateTimeField(null=True)
    is_active = models.BooleanField(default=False)
    # The order in which rollbacks return to versions. One that was rolled back has none.
    activated_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = ModelVersionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["is_active"], condition=Q(is_active=True), name="one_active_model"
            )
        ]

    def __str__(self) -> str:
        return f"version {self.pk} ({self.built_in or self.kind})"


class Scores(models.Model):
    """One model's difficulty logit for each token of one article version, for one cohort."""

    version = models.ForeignKey(
        ArticleVersion, models.CASCADE, related_name="scores", db_index=False
    )
    model = models.ForeignKey(ModelVersion, models.CASCADE, related_name="scores")
    # A place in the model's `Cohorts.stored()`. All of an article's cohorts are written together.
    cohort = models.PositiveSmallIntegerField(default=0)
    logits = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["version", "model", "cohort"], name="scored_once")
        ]

    def __str__(self) -> str:
        return f"scores of model {self.model_id} for article version {self.version_id}"
