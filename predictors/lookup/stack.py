"""The sum that `contextual` scores with. torch is imported only when it is used."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from predictors.arrays import Floats
from predictors.learning import folders
from predictors.lookup.cohorts import Cohort, Cohorts
from predictors.lookup.examples import per_document
from predictors.lookup.features import feature_table, prior_logits
from predictors.lookup.neural import load_encoder
from predictors.lookup.word_head import ROMANCE, WordHead, word_inputs
from predictors.lookup.words import WordScorer
from predictors.text.document import Document

if TYPE_CHECKING:
    from predictors.lookup.encoder import Encoder

WINDOW = 128  # word pieces
_FILE = "stack.json"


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
        from predictors.lookup.word_vectors import word_vectors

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
        folders.write_json(folder / _FILE, {"weights": self.weights})

    @classmethod
    def read(cls, folder: Path) -> "ContextualScorer":
        weights = json.loads((folder / _FILE).read_bytes())["weights"]
        encoder = load_encoder("contextual", str(folder), WINDOW)
        return cls(WordScorer.read(folder), WordHead.read(folder), encoder, weights)
