"""The ensemble's six classifiers, and the balanced sample that they learn from."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.errors import InputError
from predictors.learning.settings import require
from predictors.lookup.ensemble_features import NAMES, Ranges

_NOISY = [NAMES.index(name) for name in ("frequency", "lookup_rate", "position")]


@dataclass(frozen=True)
class EnsembleSettings:
    """`noise` is in standard deviations of a feature. A tree sees `sample_share` of the rows."""

    forest_trees: int = 100
    bagged_trees: int = 30
    boosting_rounds: int = 100
    least_leaf: int = 300
    depth: int = 12
    sample_share: float = 0.25
    hidden_units: int = 32
    epochs: int = 20
    noise: float = 0.05
    seed: int = 0

    def __post_init__(self) -> None:
        sizes = ("forest_trees", "bagged_trees", "boosting_rounds", "least_leaf", "hidden_units")
        for name in (*sizes, "epochs"):
            require(1 <= getattr(self, name) <= 10_000, f"{name} must be from 1 to 10000")
        require(1 <= self.depth <= 100, "depth must be from 1 to 100")
        require(0.05 <= self.sample_share <= 1, "sample_share must be from 0.05 to 1")
        require(self.noise >= 0, "noise must be 0 or more")
        require(0 <= self.seed < 2**32, "seed must be from 0 to 4294967295")


def thin(labels: Integers, offsets: Floats, random: np.random.Generator) -> Flags:
    """Which examples to keep, so that their odds are what they would be without the offsets.

    scikit-learn takes no offset, but keeping exp(-offset) of the clicks takes it off the logit.
    """
    return random.random(len(labels)) < np.exp(np.where(labels == 1, -offsets, offsets))


def upsample(
    features: Floats, labels: Integers, noise: float, random: np.random.Generator
) -> tuple[Floats, Integers]:
    """Add noisy copies of the look-ups until they are as many as the other words."""
    clicks = np.flatnonzero(labels == 1)
    wanted = max(0, len(labels) - 2 * len(clicks))
    copies = features[np.resize(random.permutation(clicks), wanted)]
    deviations = noise * Ranges.of(features).fill(features)[:, _NOISY].std(axis=0, dtype=float)
    copies[:, _NOISY] += random.normal(0, deviations, (wanted, len(_NOISY)))
    return np.vstack([features, copies]), np.concatenate([labels, np.ones(wanted, labels.dtype)])


def fit_voters(
    features: Floats, labels: Integers, offsets: Floats, settings: EnsembleSettings
) -> Any:
    from sklearn.exceptions import ConvergenceWarning

    random, ranges = np.random.default_rng(settings.seed), Ranges.of(features)
    kept = thin(labels, offsets, random)
    if len(np.unique(labels[kept])) < 2:
        raise InputError(
            "Too little to train on: highlights explain every look-up. Add more readings."
        )
    features, labels = upsample(features[kept], labels[kept], settings.noise, random)
    # Means go in after the noise, or trees would learn that the exact mean is never a look-up.
    features = ranges.fill(features).astype(float)
    with warnings.catch_warnings():
        # The network stops after `epochs` on purpose.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return _voters(settings, len(labels)).fit(features, labels)


def _voters(settings: EnsembleSettings, rows: int) -> Any:
    from sklearn import ensemble
    from sklearn.linear_model import LogisticRegression
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.tree import DecisionTreeClassifier

    # Small leaves would memorise the copies, and the threshold is chosen on training scores.
    leaves = {"min_samples_leaf": settings.least_leaf}
    limited = leaves | {"max_depth": settings.depth}
    seeded = {"random_state": settings.seed}
    drawn, rounds = max(1, round(settings.sample_share * rows)), settings.boosting_rounds
    network = MLPClassifier(
        (settings.hidden_units,),
        # About a hundred steps an epoch or more, so that a small log is learned too.
        batch_size=int(np.clip(rows // 100, 1, 512)),
        learning_rate_init=0.003,
        max_iter=settings.epochs,
        **seeded,
    )
    voters = {
        "forest": ensemble.RandomForestClassifier(
            settings.forest_trees, max_samples=drawn, **limited, **seeded
        ),
        "boosting": ensemble.GradientBoostingClassifier(
            n_estimators=rounds, subsample=settings.sample_share, **leaves, **seeded
        ),
        "histogram": ensemble.HistGradientBoostingClassifier(
            max_iter=rounds, max_leaf_nodes=8, early_stopping=False, **leaves, **seeded
        ),
        "network": make_pipeline(StandardScaler(), network),
        "linear": make_pipeline(StandardScaler(), LogisticRegression()),
        "bagging": ensemble.BaggingClassifier(
            DecisionTreeClassifier(**limited), settings.bagged_trees, max_samples=drawn, **seeded
        ),
    }
    return ensemble.VotingClassifier(list(voters.items()), voting="soft")
