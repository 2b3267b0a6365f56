import time

from celery import shared_task

from readassist.scoring import scorer, versions
from readassist.scoring.models import SHIPPED

# The sweep shares its worker with other short tasks, and runs again a minute later.
SWEEP_SECONDS = 20


@shared_task
def score_version(version_id: int) -> None:
    model = versions.active_version()
    scorer.score(model, list(scorer.unscored(model).filter(pk=version_id)))


@shared_task
def score_missing() -> None:
    """Pick up what a lost message, an interrupted promotion or an upgrade left unscored."""
    deadline = time.monotonic() + SWEEP_SECONDS
    for model in (versions.built_in_version(SHIPPED), versions.active_version()):
        size = scorer.batch_size(model)
        while time.monotonic() < deadline and (batch := scorer.unscored(model)[:size]):
            scorer.score(model, list(batch))
