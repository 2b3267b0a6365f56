"""The seven features of the DLU paper's ensemble (appendix E). NaN stands for a missing value."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from predictors.arrays import Floats
from predictors.corpora.dlu import CEFR_LEVELS
from predictors.lexicon import wordnet
from predictors.lookup.cohorts import Cohort
from predictors.lookup.features import zipf_values
from predictors.text.document import Document, Token
from predictors.text.forms import plain_form

NAMES = ("frequency", "position", "length", "senses", "unknown_share", "lookup_rate", "level")
_POSITIONS = 1000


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
        """Means for missing values. The linear model and the network must not extrapolate."""
        filled = np.where(np.isnan(features), self.means, features)
        return np.clip(filled, self.lows, self.highs).astype(np.float32)


def word_features(document: Document, known_shares: Mapping[str, float]) -> Floats:
    """The first five of NAMES, a row a token."""
    count = len(document.tokens)
    listed = [_listed(token, known_shares) for token in document.tokens]
    return np.column_stack([
        1 - zipf_values([document]) / 10,
        np.minimum(np.arange(count) / min(max(count, 1), _POSITIONS), 1),
        np.reshape(listed, (count, 3)),
    ])  # fmt: skip


def learner_features(cohorts: Sequence[Cohort]) -> Floats:
    """The last two of NAMES, a row a cohort."""
    levels = {level: rank for rank, level in enumerate(CEFR_LEVELS)}
    rows = [(cohort.lookup_rate, levels.get(cohort.level or "")) for cohort in cohorts]
    return np.array(rows, dtype=float).reshape(len(rows), 2)


def _listed(token: Token, known_shares: Mapping[str, float]) -> tuple[float, float, float]:
    word, lemma = plain_form(token.text).lower(), token.lemma.lower()
    usage = wordnet.usage().get(lemma) or wordnet.usage().get(word, {})
    senses = sum(each.senses for each in usage.values()) or np.nan
    return len(word), senses, 1 - known_shares.get(word, known_shares.get(lemma, np.nan))
