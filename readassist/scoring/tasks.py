import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from celery import shared_task

from predictors.errors import InputError
from readassist.runtime.queue import awaited_work
from readassist.scoring import scorer, versions
from readassist.scoring.models import SHIPPED, ModelVersion

# The sweep shares its worker with other short tasks, and runs again a minute later.
SWEEP_SECONDS = 20

logger = logging.getLogger(__name__)

# Each gives models that some learners get in the place of the active one.
also_served: list[Callable[[], Iterable[ModelVersion]]] = []


@contextmanager
def _left_to_the_sweep(model: ModelVersion) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        logger.warning("Cannot score with %s, so the shipped model stands in: %s", model, error)


@shared_task
def score_version(version_id: int) -> None:
    model = versions.active_version()
    with _left_to_the_sweep(model):
        scorer.score_next(model, scorer.unscored(model).filter(pk=version_id))


@shared_task
def score_missing() -> None:
    """Pick up what a lost message, an interrupted promotion or an upgrade left unscored."""
    deadline = time.monotonic() + SWEEP_SECONDS
    others = [model for wanted in also_served for model in wanted()]
    for model in (versions.built_in_version(SHIPPED), versions.active_version(), *others):
        with _left_to_the_sweep(model):
            while time.monotonic() < deadline and scorer.score_next(model, scorer.unscored(model)):
                if any(is_waiting() for is_waiting in awaited_work):
                    return
