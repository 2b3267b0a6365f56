"""The DLU paper's best system (appendix E): six classifiers vote on seven features."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from predictors.arrays import Floats
from predictors.corpora.dlu import CEFR_LEVELS
from predictors.errors import InputError
from predictors.lexicon.norms import WHERE_TO_GET, read_known_shares
from predictors.lookup.cohorts import Cohort, Cohorts
from predictors.lookup.ensemble_features import NAMES, Ranges, learner_features, word_features
from predictors.lookup.ensemble_vote import Vote
from predictors.lookup.ensemble_voters import EnsembleSettings, fit_voters
from predictors.lookup.examples import Examples
from predictors.lookup.interface import Fit, Kind, Options, Trainer
from predictors.lookup.logistic import logit
from predictors.lookup.readings import cohorts_of
from predictors.text.document import Document

COHORTS = Cohorts(levels=CEFR_LEVELS, rates=(0.0, 0.005, 0.01, 0.02, 0.04, 0.07, 0.12, 0.25))
_FILE, _NORMS_FILE = "ensemble.json", "known_shares.json"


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
