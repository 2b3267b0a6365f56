"""The DLU paper's section 6.2: a fine-tuned backbone that is told the learner's L1 and CEFR band.

torch is imported only when it is used.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from predictors.arrays import Floats, Integers
from predictors.corpora import Record
from predictors.errors import InputError
from predictors.files import write_json
from predictors.learner import Cohort, Cohorts
from predictors.learner.ability import common_languages
from predictors.lookup.examples import Examples, cohorts_of, learner_of
from predictors.lookup.interface import Fit, Trainer
from predictors.ml import SMALL_ENCODER, Kind, folders, needing_torch
from predictors.ml.kinds import Options
from predictors.ml.settings import Tuning, require, require_positive
from predictors.text import Document

if TYPE_CHECKING:
    from predictors.ml.encoder import Encoder

DEFAULT_BACKBONE = SMALL_ENCODER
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
        require_positive(self, "least_speakers")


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
        write_json(folder / _FILE, fields)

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
    from predictors.ml.fine_tuning import Targets, fine_tune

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
    people, learners = [each.user_id for each in records], [learner_of(each) for each in records]
    bands = sorted({learner.level[0] for learner in learners if learner.level})
    return Cohorts(tuple(bands), tuple(common_languages(people, learners, least_speakers)))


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


def load_encoder(kind: str, name: str, window: int, seed: int = 0) -> "Encoder":
    with needing_torch(kind):
        from predictors.ml.encoder import Encoder
    return Encoder.load(name, window, seed)


def starting_encoder(kind: str, options: Options, default: str, window: int) -> "Encoder":
    name = _earlier_encoder(options) or options.encoder or default
    if name.startswith((".", "/")) and not Path(name).is_dir():
        raise InputError(f"There is no folder {name}. Give a folder or a Hugging Face name.")
    options.progress(f"Loading the encoder {name}")
    return load_encoder(kind, name, window, options.settings.seed)


def _earlier_encoder(options: Options) -> str | None:
    if not (start := options.init_from):
        return None
    if options.encoder:
        raise InputError("--init-from brings its own encoder. Drop it or drop --encoder.")
    advice = "Give --init-from the folder of a trained transformer or contextual model."
    if not start.is_dir():
        raise InputError(f"There is no model at {start}. {advice}")
    kind = folders.read_folder(start).get("kind")
    if not (start / "config.json").is_file():
        raise InputError(f"{start} holds a model of kind {kind}, which has no encoder. {advice}")
    return str(start)
