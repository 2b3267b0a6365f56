"""`words`, a kernel model on an encoder's word vectors, and that encoder fine-tuned in context.

torch is imported only when it is used.
"""

from dataclasses import asdict, dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from predictors.arrays import Floats
from predictors.encoders.extra import needing_torch
from predictors.lookup import words
from predictors.lookup.examples import Examples
from predictors.lookup.features import feature_table, prior_logits
from predictors.lookup.interface import Fit, Kind, Options, Trainer
from predictors.lookup.logistic import Gaussian, fit_logistic, with_intercept
from predictors.lookup.neural import Tuning, starting_encoder
from predictors.lookup.stack import WINDOW, ContextualScorer
from predictors.lookup.word_head import WordHead, fit_head, word_inputs

if TYPE_CHECKING:
    from predictors.lookup.encoder import Encoder

CPU_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
GPU_ENCODER = "sentence-transformers/all-mpnet-base-v2"

# An intercept, and the weights of the trees, the head's logit and its gap.
_WORD_PRIOR = Gaussian.independent((0.0, 3.0), (0.5, 0.2), (0.5, 0.2), (0.7, 0.2))
# An intercept, and the weight of the fine-tuned encoder.
_CONTEXT_PRIOR = Gaussian.independent((0.0, 0.2), (0.5, 0.3))


@dataclass(frozen=True)
class Settings:
    """Of fine-tuning. docs/contextual.md explains each."""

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
        from predictors.encoders.devices import processes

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
    from predictors.lookup.word_vectors import word_vectors

    table = feature_table(examples.documents)
    labelled, rows = np.unique(table.rows[examples.tokens], return_inverse=True)
    inputs = word_inputs(examples.documents, table, labelled, partial(word_vectors, encoder))
    return fit_head(inputs, rows, examples, offsets, rough)


def _fine_tune(
    examples: Examples, known: Floats, encoder: "Encoder", options: Options
) -> tuple[Floats, dict[str, Any]]:
    """Learn what the `known` logits miss, without the first fold, and then score that fold."""
    from predictors.lookup.fine_tuning import Targets, fine_tune
    from predictors.lookup.word_vectors import lower_layers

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
