"""A linear model on a word's features and its vector, with a second one for Romance speakers.

They know Latinate words that others find hard, and lack Germanic ones that others find easy.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.lookup.cohorts import Cohorts
from predictors.lookup.examples import FOLDS, Examples
from predictors.lookup.features import COUNTS, Table, feature_names, plain_word
from predictors.lookup.logistic import with_intercept
from predictors.lookup.population import LEAST_SPEAKERS
from predictors.lookup.readings import learner_of
from predictors.lookup.ridge import Ridge
from predictors.text.document import Document

ROMANCE = ("ca", "es", "fr", "it", "pt", "ro")

# Prior standard deviations, in logits: of the intercept, of the effect of one standard deviation
# in frequency and in another feature, and of a weight on vectors whose mean square length is 1.
_INTERCEPT, _FREQUENCY, _FEATURE, _VECTOR = 3.0, 1.0, 0.2, 1.5
_GAP = 0.55  # times those, for what sets Romance speakers apart
_LEAST_SPREAD = 0.2  # so that a flag that is seldom raised gets no wide prior

Embed = Callable[[Sequence[str]], Floats]


class WordHead(NamedTuple):
    """`weights` has a row for each column of `word_inputs`.

    Its columns give a word's logit, and the gap: how much higher that is for a Romance speaker than
    for another. `romance` is the share of the training labels that came from Romance speakers.
    """

    weights: Floats
    romance: float

    @property
    def cohorts(self) -> Cohorts:
        return Cohorts(languages=ROMANCE if self.romance else ())

    @property
    def shares(self) -> Floats:
        """How much of the gap goes to other learners, and how much to Romance speakers."""
        return np.array([-self.romance, 1 - self.romance])


def word_inputs(
    documents: Sequence[Document], table: Table, rows: Integers, embed: Embed
) -> Floats:
    """For some rows of the documents' table: 1, the features, and the word's vector."""
    tokens = [token for document in documents for token in document.tokens]
    firsts = np.unique(table.rows, return_index=True)[1][rows]
    numbers: dict[str, int] = {}
    words = [numbers.setdefault(plain_word(tokens[each].text), len(numbers)) for each in firsts]
    features, counts = table.features[rows], np.isin(feature_names(), COUNTS)
    features[:, counts] = np.log1p(features[:, counts])
    return np.hstack([np.ones((len(rows), 1), np.float32), features, embed(list(numbers))[words]])


def fit_head(
    inputs: Floats, rows: Integers, examples: Examples, offsets: Floats, rough: Floats
) -> tuple[WordHead, Floats]:
    """The head, and out of fold each example's logit and its learner's share of the gap.

    Example i has `inputs[rows[i]]`. `rough` is as for `Ridge`.
    """
    speaks = _speaks_romance(examples)
    romance = float(speaks.mean())
    centre, scale = _standardisation(inputs)
    design = (inputs - centre) * scale
    shares = with_intercept(speaks - romance)
    ridge = Ridge(design, rows, shares * [1, _GAP], examples.labels, offsets, rough)

    def fit(chosen: Flags) -> WordHead:
        weights = ridge.fit(chosen) * scale[:, None] * [1, _GAP]
        weights[0] -= centre @ weights
        return WordHead(weights.astype(np.float32), romance)

    unseen = np.empty((len(rows), 2))
    for fold in range(FOLDS):
        held_out = examples.folds[examples.tokens] == fold
        unseen[held_out] = (inputs @ fit(~held_out).weights)[rows[held_out]]
    return fit(np.ones(len(rows), dtype=bool)), unseen * shares


def _speaks_romance(examples: Examples) -> Flags:
    """For each example. Nobody does, unless enough learners do and enough do not."""
    speaks = np.array([learner_of(record).language in ROMANCE for record in examples.records])
    people = np.array([record.user_id for record in examples.records])
    fewest = min(len(set(people[speaks])), len(set(people[~speaks])))
    by_example: Flags = speaks[examples.readings] & (fewest >= LEAST_SPEAKERS)
    return by_example


def _standardisation(inputs: Floats) -> tuple[Floats, Floats]:
    """A centre and a scale for each column, after which its weight has a standard normal prior."""
    names = feature_names()
    variances = inputs.var(axis=0)[1:]
    priors = [_FREQUENCY if name == "zipf" else _FEATURE for name in names]
    on_features = priors / np.sqrt(variances[: len(names)]).clip(_LEAST_SPREAD)
    of_vectors = variances[len(names) :]
    on_vectors = np.full(len(of_vectors), _VECTOR / np.sqrt(of_vectors.sum() or 1.0))
    centre = np.array([0, *inputs.mean(axis=0)[1:]], dtype=np.float32)
    return centre, np.array([_INTERCEPT, *on_features, *on_vectors], dtype=np.float32)
