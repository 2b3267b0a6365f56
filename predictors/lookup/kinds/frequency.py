"""The DLU paper's baseline: a word's score is 1 - zipf / 10, for every learner."""

from collections.abc import Sequence
from pathlib import Path

from predictors.arrays import Floats
from predictors.lookup.examples import Examples
from predictors.lookup.features import zipf_values
from predictors.lookup.interface import Fit
from predictors.ml import Kind, logit
from predictors.text import Document


class FrequencyScorer:
    def logits(self, documents: Sequence[Document]) -> Floats:
        return logit(1 - zipf_values(documents) / 10)

    def write(self, folder: Path) -> None:
        """Write nothing, since it has no weights."""


def _train(examples: Examples, offsets: Floats) -> Fit:
    scorer = FrequencyScorer()
    return Fit(scorer, scorer.logits(examples.documents)[examples.tokens], {})


KIND = Kind(prepare=lambda options: _train, read=lambda folder: FrequencyScorer(), personal=False)
