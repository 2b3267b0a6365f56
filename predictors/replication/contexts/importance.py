"""Which features the forest needs: the rise in held-out error when they are shuffled."""

import numpy as np

from predictors.arrays import Integers
from predictors.contexts import features, forest
from predictors.contexts.interface import Rated, feature_rows
from predictors.learning.progress import Progress


def importance(
    examples: list[Rated], folds: Integers, settings: forest.ForestSettings, progress: Progress
) -> dict[str, dict[str, float]]:
    """As a share of the mean squared error, for each feature and for each family together."""
    progress("Measuring the importance of the forest's features")
    names = features.names()
    groups = {name: [column] for column, name in enumerate(names)}
    for family in features.FAMILIES:
        groups[family] = [at for at, name in enumerate(names) if name.startswith(f"{family}.")]
    random, errors = np.random.default_rng(0), dict.fromkeys(["", *groups], 0.0)
    for fold in np.unique(folds):
        train = [examples[row] for row in np.flatnonzero(folds != fold)]
        held = [examples[row] for row in np.flatnonzero(folds == fold)]
        model = forest.KIND.train(train, settings, progress)
        rows, scores = feature_rows([e.context for e in held]), np.array([e.score for e in held])
        for name in errors:
            shuffled, columns = rows.copy(), groups.get(name, [])
            shuffled[:, columns] = random.permutation(rows[:, columns])
            errors[name] += float(np.square(model.scores(shuffled) - scores).sum())
    ranked = sorted(groups, key=lambda name: -errors[name])
    rises = {name: errors[name] / errors[""] - 1 for name in ranked}
    return {
        "families": {name: rise for name, rise in rises.items() if name in features.FAMILIES},
        "features": {name: rise for name, rise in rises.items() if name in names},
    }
