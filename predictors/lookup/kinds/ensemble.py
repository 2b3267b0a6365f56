"""The DLU paper's best system (appendix E): six classifiers vote on seven features.

NaN stands for a missing feature. The fitted vote is kept as plain numbers that run on numpy, since
scikit-learn's own objects load only in the version that saved them, and its trees follow their
indices unchecked, so a foreign file could crash the worker.
"""

import json
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from predictors import wordnet
from predictors.arrays import Flags, Floats, Integers
from predictors.corpora import CEFR_LEVELS
from predictors.errors import InputError
from predictors.learner import Cohort, Cohorts
from predictors.lexicon.norms import WHERE_TO_GET, read_known_shares
from predictors.lookup.examples import Examples, cohorts_of
from predictors.lookup.features import zipf_values
from predictors.lookup.interface import Fit, Trainer
from predictors.ml import Kind, logit, sigmoid
from predictors.ml.kinds import Options
from predictors.ml.settings import require, require_not_negative
from predictors.ml.trees import Forest, Tree, nested_tree
from predictors.text import Document, Token, plain_form

NAMES = ("frequency", "position", "length", "senses", "unknown_share", "lookup_rate", "level")
_POSITIONS = 1000
_NOISY = [NAMES.index(name) for name in ("frequency", "lookup_rate", "position")]
COHORTS = Cohorts(levels=CEFR_LEVELS, rates=(0.0, 0.005, 0.01, 0.02, 0.04, 0.07, 0.12, 0.25))
_FILE, _NORMS_FILE = "ensemble.json", "known_shares.json"


class Ranges(NamedTuple):
    """What each feature was like in training. One that was always missing counts as 0."""

    means: list[float]
    lows: list[float]
    highs: list[float]

    @classmethod
    def of(cls, features: Floats) -> "Ranges":
        seen = np.where(np.isnan(features).all(axis=0), 0.0, features)
        return cls(*(each(seen, axis=0).tolist() for each in (np.nanmean, np.nanmin, np.nanmax)))

    def fill(self, features: Floats) -> Floats:
        """Fill gaps with means, and clip, since the linear model and network extrapolate badly."""
        filled = np.where(np.isnan(features), self.means, features)
        return np.clip(filled, self.lows, self.highs).astype(np.float32)


def word_features(document: Document, known_shares: Mapping[str, float]) -> Floats:
    """Return the first five of NAMES, a row a token."""
    count = len(document.tokens)
    listed = [_listed(token, known_shares) for token in document.tokens]
    return np.column_stack([
        1 - zipf_values([document]) / 10,
        np.minimum(np.arange(count) / min(max(count, 1), _POSITIONS), 1),
        np.reshape(listed, (count, 3)),
    ])  # fmt: skip


def learner_features(cohorts: Sequence[Cohort]) -> Floats:
    """Return the last two of NAMES, a row a cohort."""
    levels = {level: rank for rank, level in enumerate(CEFR_LEVELS)}
    rows = [(cohort.lookup_rate, levels.get(cohort.level or "")) for cohort in cohorts]
    return np.array(rows, dtype=float).reshape(len(rows), 2)


def _listed(token: Token, known_shares: Mapping[str, float]) -> tuple[float, float, float]:
    word, lemma = plain_form(token.text).lower(), token.lemma.lower()
    usage = wordnet.usage().get(lemma) or wordnet.usage().get(word, {})
    senses = sum(each.senses for each in usage.values()) or np.nan
    return len(word), senses, 1 - known_shares.get(word, known_shares.get(lemma, np.nan))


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
        require_not_negative(self, "noise")
        require(0 <= self.seed < 2**32, "seed must be from 0 to 4294967295")


def thin(labels: Integers, offsets: Floats, random: np.random.Generator) -> Flags:
    """Choose examples to keep, so that their odds are what they would be without offsets.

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


class Vote:
    """`averaged` trees hold probabilities, `boosted` ones add up to a logit, and `networks` are
    layers of [weights, biases]. Logistic regression is a network of one layer.
    """

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self.fields = fields
        self._averaged = [Forest(trees) for trees in fields["averaged"]]
        self._boosted = [Forest(trees) for trees in fields["boosted"]]
        self._networks = [
            [(np.array(weights, float), np.array(biases, float)) for weights, biases in layers]
            for layers in fields["networks"]
        ]

    @classmethod
    def of(cls, voting_classifier: Any) -> "Vote":
        voters = voting_classifier.named_estimators_
        scaler, network = voters["network"]
        line_scaler, line = voters["linear"]
        return cls({
            "averaged": [_averaged(voters["forest"]), _averaged(voters["bagging"])],
            "boosted": [_boosted(voters["boosting"]), _binned(voters["histogram"])],
            "networks": [
                _layers(scaler, network.coefs_, network.intercepts_),
                _layers(line_scaler, [line.coef_.T], [line.intercept_]),
            ],
        })  # fmt: skip

    def probabilities(self, features: Floats) -> Floats:
        votes: list[Floats] = [each.predict(features) / len(each.trees) for each in self._averaged]
        votes += [sigmoid(each.predict(features)) for each in self._boosted]
        for *hidden, (weights, biases) in self._networks:
            values = features
            for hidden_weights, hidden_biases in hidden:
                values = np.maximum(values @ hidden_weights + hidden_biases, 0)
            votes.append(sigmoid(values @ weights + biases)[:, 0])
        mean: Floats = np.mean(votes, axis=0)
        return mean


def _averaged(forest: Any) -> list[Tree]:
    trees = [each.tree_ for each in forest.estimators_]
    return [nested_tree(tree, tree.value[:, 0, 1], 6, _cut) for tree in trees]


def _boosted(booster: Any) -> list[Tree]:
    trees = [each.tree_ for each in booster.estimators_[:, 0]]
    start = float(logit(booster.init_.class_prior_)[1])
    rate = booster.learning_rate
    return [start, *(nested_tree(tree, rate * tree.value[:, 0, 0], 6, _cut) for tree in trees)]


def _binned(booster: Any) -> list[Tree]:
    """scikit-learn has no public view of these trees, so its minor version is pinned."""

    def branch(nodes: Any, index: int) -> Tree:
        node = nodes[index]
        if node["is_leaf"]:
            return round(float(node["value"]), 6)
        split = [int(node["feature_idx"]), _cut(node["num_threshold"])]
        return [*split, branch(nodes, node["left"]), branch(nodes, node["right"])]

    trees = [branch(predictor.nodes, 0) for [predictor] in booster._predictors]
    return [booster._baseline_prediction.item(), *trees]


def _cut(threshold: float) -> float:
    """The float32 that splits float32 features as this threshold does, in its shortest form."""
    nearest = np.float32(threshold)
    below = np.nextafter(nearest, np.float32(-np.inf))
    return float(str(nearest if float(nearest) <= threshold else below))


def _layers(scaler: Any, weights: list[Floats], biases: list[Floats]) -> list[Any]:
    """With the scaling folded into the first layer."""
    first = weights[0] / scaler.scale_[:, None]
    layers = [(first, biases[0] - scaler.mean_ @ first), *zip(weights[1:], biases[1:], strict=True)]
    return [[matrix.tolist(), vector.tolist()] for matrix, vector in layers]


@dataclass(frozen=True)
class EnsembleScorer:
    vote: Vote
    ranges: Ranges
    known_shares: Mapping[str, float]

    @property
    def cohorts(self) -> Cohorts:
        return COHORTS

    def logits(self, documents: Sequence[Document], cohorts: Sequence[Cohort]) -> Floats:
        logits: list[Floats] = [np.empty(0)]
        previous = None
        for document, learner in zip(documents, learner_features(cohorts), strict=True):
            if document is not previous:
                previous, words = document, word_features(document, self.known_shares)
            logits.append(self.row_logits(np.hstack([words, np.tile(learner, (len(words), 1))])))
        return np.concatenate(logits)

    def row_logits(self, features: Floats) -> Floats:
        return logit(self.vote.probabilities(self.ranges.fill(features)))

    def write(self, folder: Path) -> None:
        fields = {"features": NAMES, "ranges": self.ranges._asdict(), "vote": self.vote.fields}
        for name, content in ((_FILE, fields), (_NORMS_FILE, self.known_shares)):
            (folder / name).write_bytes(json.dumps(content, separators=(",", ":")).encode())


def _prepare(options: Options) -> Trainer:
    if options.norms is None:
        raise InputError(f"ensemble needs to know how many people know each word. {WHERE_TO_GET}")
    known_shares = read_known_shares(Path(options.norms))
    options.progress(f"Read the ratings of {len(known_shares):,} words")
    return partial(_train, options, known_shares)


def _train(
    options: Options, known_shares: Mapping[str, float], examples: Examples, offsets: Floats
) -> Fit:
    words = np.vstack([word_features(each, known_shares) for each in examples.documents])
    learners = learner_features(cohorts_of(examples.records, COHORTS))
    features = np.hstack([words[examples.tokens], learners[examples.readings]])
    options.progress(f"Fitting six classifiers to {len(features):,} labelled tokens")
    voters = fit_voters(features, examples.labels, offsets, options.settings)
    scorer = EnsembleScorer(Vote.of(voters), Ranges.of(features), known_shares)
    return Fit(scorer, scorer.row_logits(features), {"rated_words": len(known_shares)})


def _read(folder: Path) -> EnsembleScorer:
    fields, shares = (json.loads((folder / name).read_bytes()) for name in (_FILE, _NORMS_FILE))
    if tuple(fields["features"]) != NAMES:
        raise ValueError("its features are not this release's")
    known_shares = {word: float(share) for word, share in dict(shares).items()}
    try:
        scorer = EnsembleScorer(Vote(fields["vote"]), Ranges(**fields["ranges"]), known_shares)
        trial = scorer.row_logits(np.full((1, len(NAMES)), np.nan))
    except IndexError as error:
        raise ValueError("a tree reads a feature that does not exist") from error
    if not np.isfinite(trial).all():
        raise ValueError("its scores are not numbers")
    return scorer


KIND = Kind(_prepare, _read, personal=False, settings=EnsembleSettings, inputs=("norms",))
