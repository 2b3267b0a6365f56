"""Parts of an evaluation set. A random part does not depend on the order of the file's lines."""

from collections.abc import Sequence

import numpy as np

from predictors.corpora import Record
from predictors.errors import InputError
from predictors.lookup.examples import earlier_readings

STAGES = ("first", "later")


def require_both_classes(records: Sequence[Record], source: object) -> None:
    if missing := {0, 1}.difference(*(record.labels for record in records)):
        raise InputError(
            f"{source} has no token labelled {max(missing)}. Evaluation needs both classes: "
            "add readings with words that were looked up and words that were not."
        )


def require_unseen(records: Sequence[Record], source: object, train: Sequence[Record]) -> None:
    """Refuse a set that shares a whole reading with `train`. Learners and texts may recur."""
    trained = {(each.user_id, each.doc_id, each.tokens, each.labels) for each in train}
    if seen := [r for r in records if (r.user_id, r.doc_id, r.tokens, r.labels) in trained]:
        raise InputError(
            f"{len(seen):,} of the readings in {source} are in the training file too, such as "
            f"{seen[0].user_id!r} on {seen[0].doc_id!r}. They would flatter every model: remove "
            "them from one of the files."
        )


def stages(records: Sequence[Record], history: Sequence[Record] = ()) -> list[str]:
    """Label each reading "first", or "later" if its learner has an earlier one anywhere."""
    earlier = earlier_readings([*records, *history], most=1)[: len(records)]
    return ["later" if before else "first" for before in earlier]


def one_user_per_document(records: Sequence[Record]) -> list[int]:
    """Draw the position of one reading of each document, as in the paper's appendix K."""
    return sorted({records[at].doc_id: at for at in _shuffled(records)}.values())


def sample(records: Sequence[Record], most: int | None) -> list[int]:
    """Draw the positions of `most` readings, or all. Smaller samples lie within larger."""
    return sorted(_shuffled(records)[:most])


def _shuffled(records: Sequence[Record]) -> list[int]:
    keys = [(each.doc_id, each.user_id, each.order, each.labels) for each in records]
    ordered = sorted(range(len(records)), key=keys.__getitem__)
    return [ordered[at] for at in np.random.default_rng(0).permutation(len(ordered))]
