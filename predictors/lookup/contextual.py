"""`words` stacked with a fine-tuned transformer encoder. torch is imported only when it is used."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from predictors.arrays import Floats
from predictors.lookup import words
from predictors.lookup.examples import Examples
from predictors.lookup.features import prior_logits
from predictors.lookup.interface import (
    EncoderUnavailable,
    Fit,
    Kind,
    Options,
    Progress,
    Scorer,
    Trainer,
)
from predictors.lookup.logistic import Gaussian, fit_logistic, logit, with_intercept
from predictors.text.document import Document

if TYPE_CHECKING:
    from predictors.lookup.encoder import Encoder

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# An intercept, the trees' weight and the encoder's weight.
_STACK_PRIOR = Gaussian.independent((0.0, 3.0), (0.8, 0.2), (0.2, 0.2))
_FILE = "stack.json"


@dataclass(frozen=True)
class ContextualScorer:
    trees: Scorer
    encoder: "Encoder"
    weights: list[float]

    def logits(self, documents: Sequence[Document]) -> Floats:
        in_context = self.encoder.logits(documents) + prior_logits(documents)
        intercept, on_trees, on_encoder = self.weights
        return intercept + on_trees * self.trees.logits(documents) + on_encoder * in_context

    def write(self, folder: Path) -> None:
        self.trees.write(folder)
        self.encoder.write(folder)
        (folder / _FILE).write_text(json.dumps({"weights": self.weights}), encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "ContextualScorer":
        weights = json.loads((folder / _FILE).read_bytes())["weights"]
        return cls(words.WordScorer.read(folder), _load_encoder(str(folder)), weights)


def _load_encoder(name: str) -> "Encoder":
    try:
        from predictors.lookup.encoder import Encoder
    except ImportError as error:
        raise EncoderUnavailable(
            f"The contextual model needs torch and transformers ({error}). Install them with "
            '`pip install ".[neural]"` in the checkout, or use the words model.'
        ) from error
    return Encoder.load(name)


def _prepare(options: Options) -> Trainer:
    name = options.encoder or DEFAULT_ENCODER
    options.progress(f"Loading the encoder {name}")
    return partial(_train, encoder=_load_encoder(name), progress=options.progress)


def _train(examples: Examples, offsets: Floats, encoder: "Encoder", progress: Progress) -> Fit:
    """Fine-tune once, without the first fold, and weigh the two models on that fold."""
    from predictors.lookup.fine_tuning import Targets, fine_tune

    trees = words.train(examples, offsets, progress)
    priors = prior_logits(examples.documents)
    held_out = examples.folds == 0
    stacking = held_out[examples.tokens]

    # The encoder's new head starts near 0, so give it the base rate to start from.
    start = offsets + priors[examples.tokens] + logit(np.array(examples.labels.mean()))
    targets = Targets(examples.tokens[~stacking], examples.labels[~stacking], start[~stacking])
    parameters = fine_tune(encoder, examples.documents, targets, progress)

    progress("Stacking the trees and the encoder")
    assert trees.logits is not None and isinstance(trees.scorer, words.WordScorer)
    in_context = encoder.logits(examples.documents, held_out) + priors
    design = with_intercept(trees.logits, in_context[examples.tokens])
    weights = fit_logistic(
        design[stacking],
        examples.labels[stacking],
        offsets[stacking],
        _STACK_PRIOR,
    ).mean
    # The encoder has seen the other folds. There the trees stand in, fitted to the same scale.
    unseen = np.where(stacking, design @ weights, trees.logits)
    scorer = ContextualScorer(trees.scorer, encoder, weights.tolist())
    return Fit(scorer, unseen, trees.parameters | parameters)


KIND = Kind(prepare=_prepare, read=ContextualScorer.read, inputs=("encoder",))
