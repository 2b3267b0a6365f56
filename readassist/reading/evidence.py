"""Learner state: the recent readings that the personal step learns from."""

import numpy as np
from django.db import transaction

from predictors.lookup.personal import HISTORY_LENGTH, Observation, lemma_keys
from readassist.accounts.models import User
from readassist.library.models import document_of
from readassist.reading.log import outcomes
from readassist.reading.models import Evidence, Reading
from readassist.scoring.models import unpack


@transaction.atomic(savepoint=False)
def refresh(reading_id: int) -> None:
    """Rebuild a reading's evidence from its events."""
    # The lock keeps a slower request from overwriting newer evidence with older.
    reading = Reading.objects.select_for_update(no_key=True).defer("scores").get(pk=reading_id)
    [outcome] = outcomes([reading])
    if not outcome.is_evidence:
        Evidence.objects.filter(reading=reading).delete()
        return
    highlighted = np.zeros(len(outcome.labels), dtype=bool)
    highlighted[list(outcome.highlighted)] = True
    Evidence(
        reading=reading,
        learner_id=reading.learner_id,
        version_id=reading.version_id,
        labels=np.array(outcome.labels, dtype=np.int8).tobytes(),
        lemmas=lemma_keys(document_of(reading.version_id)).astype("<u4").tobytes(),
        highlighted=highlighted.tobytes(),
    ).save()


def history(learner: User, model_id: int) -> list[Observation]:
    """The learner's latest readings as this model scores them, oldest first."""
    rows = (
        Evidence.objects.filter(learner=learner.pk, version__scores__model=model_id)
        .order_by("-reading_id")
        .values_list("version__scores__logits", "labels", "lemmas", "highlighted")[:HISTORY_LENGTH]
    )
    return [
        Observation(
            logits=unpack(logits),
            labels=np.frombuffer(labels, dtype=np.int8),
            lemmas=np.frombuffer(lemmas, dtype="<u4"),
            highlighted=np.frombuffer(highlighted, dtype=bool),
        )
        for logits, labels, lemmas, highlighted in reversed(list(rows))
    ]
