"""Running a model over article versions and storing what it says."""

from collections.abc import Callable, Sequence

from django.db.models import QuerySet

from readassist.library.models import ArticleVersion
from readassist.scoring import versions
from readassist.scoring.models import ModelVersion, Scores, pack

BATCH = 16


def unscored(model: ModelVersion) -> QuerySet[ArticleVersion]:
    """The article versions that lack this model's scores, newest first."""
    return ArticleVersion.objects.exclude(scores__model=model).order_by("-pk")


def score(model: ModelVersion, batch: Sequence[ArticleVersion]) -> None:
    if not batch:
        return
    logits = versions.load(model).logits([version.document for version in batch])
    Scores.objects.bulk_create(
        (
            Scores(version=version, model=model, logits=pack(values))
            for version, values in zip(batch, logits, strict=True)
        ),
        ignore_conflicts=True,
    )


def score_all(
    model: ModelVersion, pending: QuerySet[ArticleVersion], progress: Callable[[str], None]
) -> None:
    """Work through a selection of `unscored`, reporting about ten times."""
    total = pending.count()
    every = max(1, total // BATCH // 10)
    batches = 0
    while batch := list(pending[:BATCH]):
        score(model, batch)
        batches += 1
        if batches % every == 0:
            progress(f"Scored {min(batches * BATCH, total)} of {total} articles.")
