"""Score records as the site would have: each from what its learner had read before it."""

from collections.abc import Sequence

from predictors.arrays import Floats
from predictors.corpora.dlu import Record
from predictors.lookup.history import lemma_keys
from predictors.lookup.model import LookupModel
from predictors.lookup.readings import (
    cohorts_of,
    distinct_texts,
    earlier_readings,
    learner_of,
    observe,
)


def score_records(
    model: LookupModel, records: Sequence[Record], history: Sequence[Record] = ()
) -> list[Floats]:
    """For each record, a probability a token, given its learner's readings of lower `order`."""
    known = [*records, *history]
    cohorts = cohorts_of(known, model.cohorts)[: len(records)]
    earlier = earlier_readings(known) if model.personal.population else [[] for _ in known]
    needed = sorted(set(range(len(records))).union(*earlier[: len(records)]))
    documents, texts = distinct_texts([known[index] for index in needed])
    text_of = dict(zip(needed, texts, strict=True))
    # Earlier readings are seen through the cohort that the learner is in now.
    wanted = dict.fromkeys(
        (text_of[other], cohort)
        for index, cohort in enumerate(cohorts)
        for other in (index, *earlier[index])
    )
    scored = model.logits([documents[text] for text, _ in wanted], [cohort for _, cohort in wanted])
    logits = dict(zip(wanted, scored, strict=True))
    lemmas = [lemma_keys(document) for document in documents]

    def score(index: int) -> Floats:
        *before, now = (
            observe(known[other], logits[text_of[other], cohorts[index]], lemmas[text_of[other]])
            for other in (*earlier[index], index)
        )
        learner = learner_of(known[index])
        return model.personal.probabilities(now.logits, now.lemmas, learner, before)

    return [score(index) for index in range(len(records))]
