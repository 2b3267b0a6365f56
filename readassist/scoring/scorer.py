"""Running a model over article versions and storing what it says."""

from collections.abc import Callable, Sequence
from itertools import product

from django.db.models import QuerySet

from predictors.lookup.cohorts import Cohorts
from readassist.library.models import ArticleVersion
from readassist.scoring import versions
from readassist.scoring.models import ModelVersion, Scores, pack

BATCH = 16


def unscored(model: ModelVersion) -> QuerySet[ArticleVersion]:
    """The article versions that lack this model's scores, newest first."""
    return ArticleVersion.objects.exclude(scores__model=model).order_by("-pk")


def batch_size(model: ModelVersion) -> int:
    return max(1, BATCH // len(Cohorts.from_json(model.cohorts).stored()))


def score(model: ModelVersion, batch: Sequence[ArticleVersion]) -> None:
    """For every cohort, so that no learner's page has to wait for theirs."""
    if not batch:
        return
    loaded = versions.load(model)
    cohorts, documents = loaded.cohorts.stored(), [version.document for version in batch]
    logits = loaded.logits([each for each in documents for _ in cohorts], cohorts * len(batch))
    keys = product(batch, range(len(cohorts)))
    Scores.objects.bulk_create(
        (
            Scores(version=version, model=model, cohort=cohort, logits=pack(values))
            for (version, cohort), values in zip(keys, logits, strict=True)
        ),
        ignore_conflicts=True,
    )


def score_all(
    model: ModelVersion, pending: QuerySet[ArticleVersion], progress: Callable[[str], None]
) -> None:
    """Work through a selection of `unscored`, reporting about ten times."""
    total, size = pending.count(), batch_size(model)
    every = max(1, total // size // 10)
    batches = 0
    while batch := list(pending[:size]):
        score(model, batch)
        batches += 1
        if batches % every == 0:
            progress(f"Scored {min(batches * size, total)} of {total} articles.")
