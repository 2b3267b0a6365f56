"""A trained model of any kind: its scorer, its personal step and its threshold."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from predictors.errors import InputError
from predictors.learning import folders
from predictors.lookup import contextual, ensemble, frequency, prompted, transformer, words
from predictors.lookup.cohorts import Cohort, Cohorts
from predictors.lookup.examples import per_document
from predictors.lookup.interface import CohortScorer, Reporting, Scorer
from predictors.lookup.personal import PersonalStep
from predictors.lookup.provenance import Provenance
from predictors.text.document import Document

KINDS = {
    "words": words.KIND,
    "contextual": contextual.KIND,
    "frequency": frequency.KIND,
    "ensemble": ensemble.KIND,
    "prompted": prompted.KIND,
    "transformer": transformer.KIND,
}

DEFAULT_FOLDER = Path(__file__).parent / "shipped" / "default"
_SHIPPED = {"default": DEFAULT_FOLDER, "frequency": DEFAULT_FOLDER.with_name("frequency")}
_PERSONAL_FILE = "personal.json"


@dataclass
class LookupModel:
    """`threshold` is the probability that maximised F2 on the training data."""

    kind: str
    scorer: Scorer | CohortScorer
    personal: PersonalStep
    threshold: float
    metadata: dict[str, Any] = field(default_factory=dict)
    fitted_on: Provenance = field(default_factory=Provenance)

    @property
    def cohorts(self) -> Cohorts:
        return self.scorer.cohorts if isinstance(self.scorer, CohortScorer) else Cohorts()

    def logits(
        self, documents: Sequence[Document], cohorts: Sequence[Cohort] | None = None
    ) -> list[NDArray[np.float32]]:
        """For each document and its cohort, each token's difficulty before the personal step."""
        if not documents:
            return []
        if isinstance(self.scorer, CohortScorer):
            joined = self.scorer.logits(documents, cohorts or [Cohort()] * len(documents))
        else:
            joined = self.scorer.logits(documents)
        return [piece.astype(np.float32) for piece in per_document(joined, documents)]

    def report(self) -> dict[str, int]:
        return dict(self.scorer.report()) if isinstance(self.scorer, Reporting) else {}

    def save(self, folder: str | Path) -> None:
        own = {"kind": self.kind, "threshold": self.threshold}
        folders.write_folder(Path(folder), own | self.metadata | own, self._write_weights)

    def _write_weights(self, folder: Path) -> None:
        self.scorer.write(folder)
        self.fitted_on.write(folder)
        folders.write_json(folder / _PERSONAL_FILE, self.personal.to_json())


def load_model(name_or_folder: str | Path) -> LookupModel:
    """Load "default", "frequency" or a folder. A Path is always a folder."""
    folder = Path(name_or_folder)
    if isinstance(name_or_folder, str):
        folder = _SHIPPED.get(name_or_folder, folder)
    if not folder.is_dir():
        raise InputError(
            f"There is no model at {folder}. Name `default`, `frequency`, or a folder that "
            "`python -m predictors train` wrote."
        )
    try:
        return _read(folder)
    except InputError:
        raise
    except (FileNotFoundError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{folder} is corrupt ({error!r}). {folders.RESTORE}") from error


def _read(folder: Path) -> LookupModel:
    metadata = folders.read_folder(folder)
    kind, threshold = metadata.pop("kind"), metadata.pop("threshold")
    if kind not in KINDS:
        raise InputError(
            f"{folder} holds a model of kind {kind!r}, and this release knows {', '.join(KINDS)}. "
            "Use the release that wrote it."
        )
    if not 0 < threshold < 1:
        raise ValueError("the threshold is not a probability")
    personal = PersonalStep.from_json(json.loads((folder / _PERSONAL_FILE).read_bytes()))
    scorer = KINDS[kind].read(folder)
    return LookupModel(kind, scorer, personal, threshold, metadata, Provenance.read(folder))
