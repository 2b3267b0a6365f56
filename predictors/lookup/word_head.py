"""A kernel model on a word's features and its vector, with a second one for Romance speakers.

They know Latinate words that others find hard, and lack Germanic ones that others find easy.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.lexicon.word_features import COUNTS, plain_word
from predictors.lookup.cohorts import Cohorts
from predictors.lookup.examples import FOLDS, Examples
from predictors.lookup.features import Table, feature_names
from predictors.lookup.logistic import sigmoid, with_intercept
from predictors.lookup.population import LEAST_SPEAKERS
from predictors.lookup.readings import learner_of
from predictors.lookup.ridge import Ridge
from predictors.lookup.word_basis import Basis
from predictors.text.document import Document

ROMANCE = ("ca", "es", "fr", "it", "pt", "ro")

_GAP = 0.55  # the prior spread of what sets Romance speakers apart, beside that of a word's logit
_FILE = "word_head.safetensors"

Embed = Callable[[Sequence[str]], Floats]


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
        (folder / _FILE).write_bytes(save(arrays | self.basis._asdict()))

    @classmethod
    def read(cls, folder: Path) -> "WordHead":
        from safetensors import SafetensorError
        from safetensors.numpy import load

        try:
            arrays = load((folder / _FILE).read_bytes())
        except SafetensorError as error:
            raise ValueError(f"{_FILE}: {error}") from error
        basis = Basis(*(arrays[name] for name in Basis._fields))
        return cls(basis, arrays["weights"], float(arrays["romance"][0]))


def word_inputs(
    documents: Sequence[Document], table: Table, rows: Integers, embed: Embed
) -> Floats:
    """For some rows of the documents' table: the features, and the word's vector."""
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
    """The head, and out of fold each example's logit and its learner's share of the gap.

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
