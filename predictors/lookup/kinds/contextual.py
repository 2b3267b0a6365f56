"""`words`, a kernel model on an encoder's word vectors, and that encoder fine-tuned in context.

The kernel model, or word head, has a second part for Romance speakers. They know Latinate words
that others find hard, and lack Germanic ones that others find easy. Likenesses to landmark words
stand in for a Gaussian kernel, by Nyström's method. torch is imported only when it is used.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.files import write_json
from predictors.learner import Cohort, Cohorts
from predictors.learner.ability import LEAST_SPEAKERS
from predictors.lexicon.word_features import COUNTS, plain_word
from predictors.lookup.examples import FOLDS, Examples, learner_of, per_document
from predictors.lookup.features import Table, feature_names, feature_table, prior_logits
from predictors.lookup.interface import Fit, Trainer
from predictors.lookup.kinds import words
from predictors.lookup.kinds.transformer import load_encoder, starting_encoder
from predictors.lookup.kinds.words import WordScorer
from predictors.ml import SMALL_ENCODER, Gaussian, Kind, needing_torch, sigmoid
from predictors.ml.kinds import Options
from predictors.ml.logistic import Ridge, fit_logistic, with_intercept
from predictors.ml.settings import Tuning
from predictors.text import Document

LANDMARKS = 1200
# Prior standard deviations, in logits: of the intercept, of the effect of one standard deviation
# in frequency and in another feature, of a weight on vectors whose mean square length is 1, and of
# the kernel's part of a logit.
_INTERCEPT, _FREQUENCY, _FEATURE, _VECTOR, _KERNEL = 3.0, 1.0, 0.2, 1.5, 1.5
_STRAIGHT_SHARE = 0.7  # of _VECTOR, since the kernel reads the vectors too
_LEAST_SPREAD = 0.2  # so that a flag that is seldom raised gets no wide prior
_SHARPNESS = 1.3  # minus the log of the likeness of two typical landmarks
_LEAST_EIGENVALUE = 1e-3  # twin landmarks leave directions that hold only rounding errors
ROMANCE = ("ca", "es", "fr", "it", "pt", "ro")
_GAP = 0.55  # the prior spread of what sets Romance speakers apart, beside that of a word's logit
_HEAD_FILE = "word_head.safetensors"
Embed = Callable[[Sequence[str]], Floats]
if TYPE_CHECKING:
    from predictors.ml.encoder import Encoder
WINDOW = 128  # word pieces
_FILE = "stack.json"
CPU_ENCODER = SMALL_ENCODER
GPU_ENCODER = "sentence-transformers/all-mpnet-base-v2"
# An intercept, and the weights of the trees, the head's logit and its gap.
_WORD_PRIOR = Gaussian.independent((0.0, 3.0), (0.5, 0.2), (0.5, 0.2), (0.7, 0.2))
# An intercept, and the weight of the fine-tuned encoder.
_CONTEXT_PRIOR = Gaussian.independent((0.0, 0.2), (0.5, 0.3))


class Basis(NamedTuple):
    """Inputs are a row a word: its features, then its vector. `landmarks` are standardised."""

    centre: Floats
    scale: Floats
    landmarks: Floats
    width: Floats

    @classmethod
    def of(cls, inputs: Floats, importance: Floats) -> "Basis":
        centre, scale = inputs.mean(axis=0), _scale(inputs)
        count, chances = min(LANDMARKS, len(inputs)), importance / importance.sum()
        drawn = np.random.default_rng(0).choice(len(inputs), count, replace=False, p=chances)
        landmarks = (inputs[drawn] - centre) * scale
        typical = np.median(_square_distances(landmarks, landmarks)).clip(1e-3)
        return cls(centre, scale, landmarks, np.array([typical / _SHARPNESS], np.float32))

    def columns(self, inputs: Floats) -> Floats:
        points = (inputs - self.centre) * self.scale
        likeness = self._likeness(points)
        points[:, len(feature_names()) :] *= _STRAIGHT_SHARE
        return np.hstack([np.full((len(points), 1), _INTERCEPT, np.float32), points, likeness])

    def whitening(self) -> Floats:
        """Return the map from weights with a standard normal prior to weights on the columns."""
        from scipy.linalg import block_diag

        values, vectors = np.linalg.eigh(self._likeness(self.landmarks).astype(np.float64))
        kept = values > _LEAST_EIGENVALUE
        on_likeness = _KERNEL * vectors[:, kept] / np.sqrt(values[kept])
        whole: Floats = block_diag(np.eye(1 + len(self.centre)), on_likeness).astype(np.float32)
        return whole

    def _likeness(self, points: Floats) -> Floats:
        likeness: Floats = np.exp(-_square_distances(points, self.landmarks) / self.width)
        return likeness


def _scale(inputs: Floats) -> Floats:
    """For each input, the factor after which its weight has a standard normal prior."""
    names = feature_names()
    of_features, of_vectors = np.split(inputs.var(axis=0), [len(names)])
    priors = [_FREQUENCY if name == "zipf" else _FEATURE for name in names]
    on_features = priors / np.sqrt(of_features).clip(_LEAST_SPREAD)
    on_vectors = np.full(len(of_vectors), _VECTOR / np.sqrt(of_vectors.sum() or 1.0))
    return np.array([*on_features, *on_vectors], dtype=np.float32)


def _square_distances(these: Floats, those: Floats) -> Floats:
    lengths = np.square(these).sum(axis=1)[:, None] + np.square(those).sum(axis=1)
    distances: Floats = (lengths - 2 * these @ those.T).clip(0)
    return distances


class WordHead(NamedTuple):
    """`weights` has a row for each column of the basis.

    Its columns give a word's logit, and the gap: how much higher that is for a Romance speaker than
    for another. `romance` is the share of the training labels that came from Romance speakers.
    """

    basis: Basis
    weights: Floats
    romance: float

    @property
    def cohorts(self) -> Cohorts:
        return Cohorts(languages=ROMANCE if self.romance else ())

    @property
    def shares(self) -> Floats:
        """How much of the gap goes to other learners, and how much to Romance speakers."""
        return np.array([-self.romance, 1 - self.romance])

    def logits_and_gaps(self, inputs: Floats) -> Floats:
        return self.basis.columns(inputs) @ self.weights

    def write(self, folder: Path) -> None:
        from safetensors.numpy import save

        arrays = {"weights": self.weights, "romance": np.array([self.romance])}
        (folder / _HEAD_FILE).write_bytes(save(arrays | self.basis._asdict()))

    @classmethod
    def read(cls, folder: Path) -> "WordHead":
        from safetensors import SafetensorError
        from safetensors.numpy import load

        try:
            arrays = load((folder / _HEAD_FILE).read_bytes())
        except SafetensorError as error:
            raise ValueError(f"{_HEAD_FILE}: {error}") from error
        basis = Basis(*(arrays[name] for name in Basis._fields))
        return cls(basis, arrays["weights"], float(arrays["romance"][0]))


def word_inputs(
    documents: Sequence[Document], table: Table, rows: Integers, embed: Embed
) -> Floats:
    """Join the features and the word's vector, for some rows of the documents' table."""
    tokens = [token for document in documents for token in document.tokens]
    firsts = np.unique(table.rows, return_index=True)[1][rows]
    numbers: dict[str, int] = {}
    words = [numbers.setdefault(plain_word(tokens[each].text), len(numbers)) for each in firsts]
    features, counts = table.features[rows], np.isin(feature_names(), COUNTS)
    features[:, counts] = np.log1p(features[:, counts])
    return np.hstack([features, embed(list(numbers))[words]])


def fit_head(
    inputs: Floats, rows: Integers, examples: Examples, offsets: Floats, rough: Floats
) -> tuple[WordHead, Floats]:
    """Fit the head, and give each example's out-of-fold logit and its share of the gap.

    Example i has `inputs[rows[i]]`. `rough` is as for `Ridge`.
    """
    speaks = _speaks_romance(examples)
    romance = float(speaks.mean())
    basis = Basis.of(inputs, importance=np.bincount(rows, sigmoid(rough)).astype(np.float64))
    whitening = basis.whitening()
    design = basis.columns(inputs) @ whitening
    shares = with_intercept(speaks - romance)
    ridge = Ridge(design, rows, shares * [1, _GAP], examples.labels, offsets, rough)

    def fit(chosen: Flags) -> Floats:
        return (ridge.fit(chosen) * [1, _GAP]).astype(np.float32)

    unseen = np.empty((len(rows), 2))
    for fold in range(FOLDS):
        held_out = examples.folds[examples.tokens] == fold
        unseen[held_out] = (design @ fit(~held_out))[rows[held_out]]
    weights = whitening @ fit(np.ones(len(rows), dtype=bool))
    return WordHead(basis, weights, romance), unseen * shares


def _speaks_romance(examples: Examples) -> Flags:
    """For each example. Nobody does, unless enough learners do and enough do not."""
    speaks = np.array([learner_of(record).language in ROMANCE for record in examples.records])
    people = np.array([record.user_id for record in examples.records])
    fewest = min(len(set(people[speaks])), len(set(people[~speaks])))
    by_example: Flags = speaks[examples.readings] & (fewest >= LEAST_SPEAKERS)
    return by_example


@dataclass(frozen=True)
class ContextualScorer:
    """`weights`: an intercept, then for the trees, the head's logit, its gap, and the encoder."""

    trees: WordScorer
    head: WordHead
    encoder: "Encoder"
    weights: list[float]

    @property
    def cohorts(self) -> Cohorts:
        return self.head.cohorts

    def logits(self, documents: Sequence[Document], cohorts: Sequence[Cohort]) -> Floats:
        distinct = {id(document): document for document in documents}
        texts = list(distinct.values())
        scored = dict(zip(distinct, per_document(self._logits(texts), texts), strict=True))
        return np.concatenate([
            scored[id(document)][:, int(cohort.language in ROMANCE)]
            for document, cohort in zip(documents, cohorts, strict=True)
        ])  # fmt: skip

    def _logits(self, documents: Sequence[Document]) -> Floats:
        """Two for each token: the second is for Romance speakers."""
        from predictors.ml.encoder import word_vectors

        table = feature_table(documents)
        rows = np.arange(len(table.features))
        inputs = word_inputs(documents, table, rows, lambda each: word_vectors(self.encoder, each))
        by_head, gap = self.head.logits_and_gaps(inputs)[table.rows].T
        intercept, on_trees, on_head, on_gap, on_encoder = self.weights
        common = (
            prior_logits(documents)
            + intercept
            + on_trees * self.trees.from_features(table)
            + on_head * by_head
            + on_encoder * self.encoder.logits(documents)
        )
        logits: Floats = common[:, None] + on_gap * np.outer(gap, self.head.shares)
        return logits

    def write(self, folder: Path) -> None:
        self.trees.write(folder)
        self.encoder.write(folder)
        self.head.write(folder)
        write_json(folder / _FILE, {"weights": self.weights})

    @classmethod
    def read(cls, folder: Path) -> "ContextualScorer":
        weights = json.loads((folder / _FILE).read_bytes())["weights"]
        encoder = load_encoder("contextual", str(folder), WINDOW)
        return cls(WordScorer.read(folder), WordHead.read(folder), encoder, weights)


@dataclass(frozen=True)
class Settings:
    """Of fine-tuning. docs/models/contextual.md explains each."""

    epochs: int = 2
    learning_rate: float = 1e-4
    batch: int = 8
    most_steps: int = 500
    seed: int = 0

    def __post_init__(self) -> None:
        self.tuning(frozen_layers=0)  # which refuses a value out of range

    def tuning(self, frozen_layers: int) -> Tuning:
        return Tuning(**asdict(self), frozen_embeddings=True, frozen_layers=frozen_layers)


def _prepare(options: Options) -> Trainer:
    with needing_torch("contextual"):
        from predictors.ml.backbones import processes

    default = CPU_ENCODER if processes().device.type == "cpu" else GPU_ENCODER
    encoder = starting_encoder("contextual", options, default, WINDOW)
    return partial(_train, encoder=encoder, options=options)


def _train(examples: Examples, offsets: Floats, encoder: "Encoder", options: Options) -> Fit:
    trees = words.train(examples, offsets, options.progress)
    assert trees.logits is not None and isinstance(trees.scorer, words.WordScorer)
    options.progress("Fitting the head on word vectors")
    priors = prior_logits(examples.documents)[examples.tokens]
    head, by_head = _head(examples, offsets + priors, offsets + trees.logits, encoder)
    design = with_intercept(trees.logits - priors, *by_head.T)
    weights = fit_logistic(design, examples.labels, offsets + priors, _WORD_PRIOR).mean
    logits = priors + design @ weights

    stacking = examples.folds[examples.tokens] == 0
    in_context, parameters = _fine_tune(examples, offsets + logits, encoder, options)
    design = with_intercept(in_context[stacking])
    labels, known = examples.labels[stacking], (offsets + logits)[stacking]
    shift, on_encoder = fit_logistic(design, labels, known, _CONTEXT_PRIOR).mean
    # The encoder has seen the labels of the other folds, so there it is left out.
    logits[stacking] += design @ [shift, on_encoder]
    weights[0] += shift
    scorer = ContextualScorer(trees.scorer, head, encoder, [*weights.tolist(), float(on_encoder)])
    return Fit(scorer, logits, trees.parameters | parameters)


def _head(
    examples: Examples, offsets: Floats, rough: Floats, encoder: "Encoder"
) -> tuple[WordHead, Floats]:
    from predictors.ml.encoder import word_vectors

    table = feature_table(examples.documents)
    labelled, rows = np.unique(table.rows[examples.tokens], return_inverse=True)
    inputs = word_inputs(examples.documents, table, labelled, partial(word_vectors, encoder))
    return fit_head(inputs, rows, examples, offsets, rough)


def _fine_tune(
    examples: Examples, known: Floats, encoder: "Encoder", options: Options
) -> tuple[Floats, dict[str, Any]]:
    """Learn what the `known` logits miss, without the first fold, and then score that fold."""
    from predictors.ml.encoder import lower_layers
    from predictors.ml.fine_tuning import Targets, fine_tune

    held_out = examples.folds == 0
    taught = ~held_out[examples.tokens]
    targets = Targets(examples.tokens[taught], examples.labels[taught], known[taught])
    tuning = options.settings.tuning(len(lower_layers(encoder)))
    encoder.start_from(0.0)
    parameters = fine_tune(
        encoder, examples.documents, targets, options.progress, tuning, options.checkpoints
    )
    logits = encoder.logits(examples.documents, held_out, progress=options.progress)
    return logits[examples.tokens], parameters


KIND = Kind(
    prepare=_prepare,
    read=ContextualScorer.read,
    settings=Settings,
    inputs=("encoder", "init_from"),
)
