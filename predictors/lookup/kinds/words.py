"""Boosted trees on word features, starting from a straight line in word frequency."""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import numpy as np

from predictors.arrays import Flags, Floats
from predictors.errors import InputError
from predictors.lexicon.word_features import FEATURES_VERSION
from predictors.lookup.examples import FOLDS, Examples
from predictors.lookup.features import Table, feature_names, feature_table, prior_logits
from predictors.lookup.interface import Fit
from predictors.lookup.personalisation import fit_line, line_logits
from predictors.ml import Kind, Progress, trees
from predictors.ml.trees import Forest
from predictors.text import Document

_FILE = "trees.json"


@dataclass(frozen=True)
class WordScorer:
    line: list[float]
    forest: Forest

    def logits(self, documents: Sequence[Document]) -> Floats:
        return self.from_features(feature_table(documents)) + prior_logits(documents)

    def from_features(self, table: Table) -> Floats:
        by_row = line_logits(self.line, table.zipf) + self.forest.predict(table.features)
        return by_row[table.rows]

    def write(self, folder: Path) -> None:
        fields = {
            "features_version": FEATURES_VERSION,
            "features": feature_names(),
            "line": self.line,
            "trees": self.forest.trees,
        }
        (folder / _FILE).write_text(json.dumps(fields, separators=(",", ":")), encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "WordScorer":
        fields = json.loads((folder / _FILE).read_bytes())
        if fields["features_version"] != FEATURES_VERSION:
            raise InputError(f"{folder} was trained on other word features. Train it again.")
        return cls(fields["line"], Forest(fields["trees"]))


def train(
    examples: Examples, offsets: Floats, progress: Progress, boosting: trees.Boosting = trees.USUAL
) -> Fit:
    progress("Computing word features")
    table, priors = feature_table(examples.documents), prior_logits(examples.documents)
    rows, offsets = table.rows[examples.tokens], offsets + priors[examples.tokens]
    zipf = table.zipf[rows]

    def fit(chosen: Flags) -> WordScorer:
        line = fit_line(zipf, examples, offsets, chosen)
        start = (offsets + line_logits(line, zipf))[chosen]
        forest = trees.fit_forest(
            table.features, rows[chosen], examples.labels[chosen], start, boosting
        )
        return WordScorer(line, forest)

    unseen, folds = priors.copy(), examples.folds[examples.tokens]
    parts = [folds != fold for fold in range(FOLDS)] + [np.ones(len(rows), dtype=bool)]
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        scorers = threads.map(fit, parts)
        for fold in range(FOLDS):
            progress(f"Fitting trees: fold {fold + 1} of {FOLDS}")
            held_out = examples.folds == fold
            unseen[held_out] += next(scorers).from_features(table)[held_out]
        progress("Fitting trees on everything")
        scorer = next(scorers)
    parameters = asdict(boosting) | {
        "feature_share": trees.FEATURE_SHARE,
        "least_leaf_weight": trees.LEAST_LEAF_WEIGHT,
        "folds": FOLDS,
    }
    return Fit(scorer, unseen[examples.tokens], parameters)


KIND = Kind(
    prepare=lambda options: partial(train, progress=options.progress, boosting=options.settings),
    read=WordScorer.read,
    settings=trees.Boosting,
)
