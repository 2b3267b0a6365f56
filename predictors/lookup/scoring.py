"""Score records as the site would have: each from what its learner had read before it."""

from collections.abc import Sequence

from predictors.arrays import Floats
from predictors.corpora.dlu import Record
from predictors.lookup.history import lemma_keys
from predictors.lookup.model import LookupModel
from predictors.lookup.readings import distinct_texts, earlier_readings, learner_of, observe


def score_records(
    model: LookupModel, records: Sequence[Record], history: Sequence[Record] = ()
) -> list[Floats]:
    """For each record, a probability a token, given its learner's readings of lower `order`."""
    known = [*records, *history]
    earlier = earlier_readings(known)[: len(records)]
    needed = sorted(set(range(len(records))).union(*earlier))
    documents, texts = distinct_texts([known[index] for index in needed])
    logits, lemmas = model.logits(documents), [lemma_keys(document) for document in documents]
    seen = {
        index: observe(known[index], logits[text], lemmas[text])
        for index, text in zip(needed, texts, strict=True)
    }
    return [
        model.personal.probabilities(
            seen[index].logits,
            seen[index].lemmas,
            learner_of(record),
            [seen[before] for before in earlier[index]],
        )
        for index, record in enumerate(records)
    ]
