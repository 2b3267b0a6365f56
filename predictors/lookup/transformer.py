"""The DLU paper's section 6.2: a fine-tuned backbone that is told the learner's L1 and CEFR band.

torch is imported only when it is used.
"""

import json
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from predictors.arrays import Floats, Integers
from predictors.corpora.dlu import Record
from predictors.learning import folders
from predictors.learning.settings import require
from predictors.lookup.cohorts import Cohort, Cohorts
from predictors.lookup.examples import Examples
from predictors.lookup.interface import Fit, Kind, Options, Trainer
from predictors.lookup.neural import Tuning, load_encoder, starting_encoder
from predictors.lookup.readings import cohorts_of, learner_of
from predictors.text.document import Document

if TYPE_CHECKING:
    from predictors.lookup.encoder import Encoder

DEFAULT_BACKBONE = "sentence-transformers/all-MiniLM-L6-v2"
_FILE = "transformer.json"


@dataclass(frozen=True)
class Settings(Tuning):
    """As in the paper, every weight is trained, at one learning rate."""

    epochs: int = 3
    head_boost: float = 1.0
    frozen_embeddings: bool = False
    window: int = 0
    least_speakers: int = 5

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.window == 0 or self.window >= 16, "window must be 0 or at least 16")
        require(self.least_speakers > 0, "least_speakers must be above 0")


@dataclass(frozen=True)
class TransformerScorer:
    encoder: "Encoder"
    cohorts: Cohorts

    def logits(self, documents: Sequence[Document], cohorts: Sequence[Cohort]) -> Floats:
        markers = [_markers(each, self.cohorts) for each in cohorts]
        return self.encoder.logits(documents, markers=markers)

    def write(self, folder: Path) -> None:
        self.encoder.write(folder)
        fields = {"window": self.encoder.window, "cohorts": self.cohorts.to_json()}
        folders.write_json(folder / _FILE, fields)

    @classmethod
    def read(cls, folder: Path) -> "TransformerScorer":
        fields = json.loads((folder / _FILE).read_bytes())
        encoder = load_encoder("transformer", str(folder), fields["window"])
        return cls(encoder, Cohorts.from_json(fields["cohorts"]))


def _markers(cohort: Cohort, known: Cohorts) -> tuple[str, str]:
    language = cohort.language if cohort.language in known.languages else "unknown"
    band = cohort.level if cohort.level in known.levels else "unknown"
    return f"<l1={language}>", f"<cefr={band}>"


def _prepare(options: Options) -> Trainer:
    encoder = starting_encoder("transformer", options, DEFAULT_BACKBONE, options.settings.window)
    return partial(_train, encoder=encoder, options=options)


def _train(examples: Examples, offsets: Floats, encoder: "Encoder", options: Options) -> Fit:
    from predictors.lookup.fine_tuning import Targets, fine_tune

    settings, progress = options.settings, options.progress
    cohorts = _cohorts_in(examples.records, settings.least_speakers)
    documents, markers, tokens = _by_cohort(examples, cohorts)
    unknown = _markers(Cohort(), cohorts)
    encoder.add_markers(sorted(set(unknown).union(*markers)), settings.seed)
    if settings.loss == "bce" and not options.init_from:
        clicks, passes = (np.count_nonzero(examples.labels == label) for label in (1, 0))
        encoder.start_from(math.log(settings.pos_weight * clicks / passes))
    targets = Targets(tokens, examples.labels, offsets)
    parameters = fine_tune(
        encoder, documents, targets, progress, settings, options.checkpoints, markers
    )
    for marker, trained in zip(unknown, zip(*markers, strict=True), strict=True):
        if marker not in trained:  # the site meets such learners even if the data had none
            encoder.blend_marker(marker, trained)

    wanted = np.zeros(sum(len(document.tokens) for document in documents), dtype=bool)
    wanted[tokens] = True
    logits = encoder.logits(documents, wanted, markers, progress)[tokens]
    return Fit(TransformerScorer(encoder, cohorts), logits, parameters)


def _cohorts_in(records: Sequence[Record], least_speakers: int) -> Cohorts:
    """The CEFR bands that occur, and the first languages that enough learners share."""
    learners = {(record.user_id, learner_of(record)) for record in records}
    bands = {learner.level[0] for _, learner in learners if learner.level}
    spoken = {(user, learner.language) for user, learner in learners}
    speakers = Counter(language for _, language in spoken if language)
    common = (language for language, count in speakers.items() if count >= least_speakers)
    return Cohorts(tuple(sorted(bands)), tuple(sorted(common)))


def _by_cohort(
    examples: Examples, cohorts: Cohorts
) -> tuple[list[Document], list[tuple[str, str]], Integers]:
    """Each text once for each cohort that read it, its markers, and each example's token."""
    texts = np.searchsorted(_starts(examples.documents), [span.stop for span in examples.spans]) - 1
    readings = list(zip(texts.tolist(), cohorts_of(examples.records, cohorts), strict=True))
    distinct = list(dict.fromkeys(readings))
    documents = [examples.documents[text] for text, _ in distinct]
    start_of = dict(zip(distinct, _starts(documents), strict=False))
    shifts = [
        start_of[each] - span.start for each, span in zip(readings, examples.spans, strict=True)
    ]
    tokens = examples.tokens + np.array(shifts)[examples.readings]
    return documents, [_markers(cohort, cohorts) for _, cohort in distinct], tokens


def _starts(documents: Sequence[Document]) -> Integers:
    return np.cumsum([0, *(len(document.tokens) for document in documents)])


KIND = Kind(
    prepare=_prepare,
    read=TransformerScorer.read,
    personal=False,
    settings=Settings,
    inputs=("encoder", "init_from"),
)
