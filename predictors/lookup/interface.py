"""What a kind of look-up model provides. The rest, from the personal step to storage, is shared.

Its `Kind` has a `prepare` that returns a `Trainer`, and a `read` that returns a scorer.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, runtime_checkable

from predictors.arrays import Floats
from predictors.learner import Cohort, Cohorts
from predictors.lookup.examples import Examples
from predictors.ml import Kind
from predictors.ml.kinds import Options
from predictors.text import Document

__all__ = ["CohortScorer", "Fit", "Kind", "Options", "Reporting", "Scorer", "Trainer"]


class Scorer(Protocol):
    def logits(self, documents: Sequence[Document]) -> Floats:
        """Return a difficulty logit for each token, the documents laid end to end."""

    def write(self, folder: Path) -> None:
        """Add its weights to a folder, as files with no subfolder."""


@runtime_checkable
class CohortScorer(Protocol):
    """A scorer that reads something about the learner."""

    @property
    def cohorts(self) -> Cohorts: ...

    def logits(self, documents: Sequence[Document], cohorts: Sequence[Cohort]) -> Floats:
        """Score each document for its cohort. The same object may come for several cohorts."""

    def write(self, folder: Path) -> None: ...


@runtime_checkable
class Reporting(Protocol):
    def report(self) -> Mapping[str, int]:
        """Count what has happened in scoring so far, to be shown beside the results."""


class Fit(NamedTuple):
    """`logits` has one for each example, without its offset; the threshold is chosen on them.

    For a personal kind they are out of fold: the example's label had no part in its logit.
    None stands for a model that only says yes or no, and has no threshold to choose.
    """

    scorer: Scorer | CohortScorer
    logits: Floats | None
    parameters: dict[str, Any]


# Takes the examples and, for each, a fixed offset: the logit due to a highlight and, for a
# personal kind, to its learner.
Trainer = Callable[[Examples, Floats], Fit]
