"""For each task of `fit`: read its data, train, and say what the manifest should record."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from predictors.complexity import COMPLEXITY
from predictors.complexity import data as complexity_data
from predictors.contexts import CONTEXTS
from predictors.contexts.data import rated
from predictors.contexts.thresholds import safe_threshold
from predictors.corpora.passages import read_passages
from predictors.corpora.places import data_folder
from predictors.corpora.senseval import read_gold, read_instances
from predictors.errors import InputError
from predictors.evaluation.metrics import Ranking
from predictors.learning.folds import folds_by
from predictors.learning.tasks import Task
from predictors.senses import SENSES
from predictors.senses.data import answered, asked

Trainer = Callable[[Sequence[Any]], Any]
Fitted = tuple[Any, dict[str, Any]]

_FOLDS = 5


def _complexity(arguments: Namespace, train: Trainer) -> Fitted:
    lines = complexity_data.training_lines(data_folder(arguments.data, "complex"))
    extra = complexity_data.cwi_examples(arguments.cwi) if arguments.cwi else []
    # The texts that it will score belong to none of CompLex's genres.
    examples = complexity_data.rated(line._replace(genre="") for line in lines)
    if extra:
        examples += complexity_data.rescaled(extra, onto=examples)
    return train(examples), {"examples": len(examples)}


def _contexts(arguments: Namespace, train: Trainer) -> Fitted:
    """The threshold must suit words that the model has not met, so it comes from folds."""
    passages = read_passages(data_folder(arguments.data, "context-informativeness"))
    folds = folds_by([passage.word for passage in passages], _FOLDS, "different words")
    examples, predictions = rated(passages), np.empty(len(passages))
    for fold in range(_FOLDS):
        model = train([examples[row] for row in np.flatnonzero(folds != fold)])
        held = [examples[row].context for row in np.flatnonzero(folds == fold)]
        predictions[folds == fold] = [each.score for each in model.assess(held)]
    ratings = np.array([example.score for example in examples])
    auc = Ranking(ratings > np.median(ratings), predictions).auc()
    return train(examples), {
        "examples": len(examples),
        "threshold": round(safe_threshold(ratings, predictions), 3),
        "auc_word_unseen": auc and round(auc, 4),
    }


def _senses(arguments: Namespace, train: Trainer) -> Fitted:
    if not arguments.gold:
        raise InputError("Give the file of right sense keys as --gold.")
    instances = [i for i in read_instances(arguments.data) if i.id.startswith(arguments.ids or "")]
    examples = answered(asked(instances), read_gold(arguments.gold))
    if not any(example.right for example in examples):
        raise InputError(f"{arguments.gold} has no WordNet 3.0 key for any chosen instance.")
    return train(examples), {"examples": len(examples)}


FITTING: dict[str, tuple[Task[Any], Callable[[Namespace, Trainer], Fitted]]] = {
    "complexity": (COMPLEXITY, _complexity),
    "contexts": (CONTEXTS, _contexts),
    "senses": (SENSES, _senses),
}
