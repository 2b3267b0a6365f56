"""What a kind of model provides. Everything else, from the personal step to storage, is shared."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, runtime_checkable

from predictors.arrays import Floats
from predictors.learning.progress import Progress
from predictors.learning.settings import NoSettings
from predictors.lookup.cohorts import Cohort, Cohorts
from predictors.lookup.examples import Examples
from predictors.text.document import Document


class Scorer(Protocol):
    def logits(self, documents: Sequence[Document]) -> Floats:
        """A difficulty logit for each token, the documents laid end to end."""

    def write(self, folder: Path) -> None:
        """Add its weights to a folder, as files with no subfolder."""


@runtime_checkable
class CohortScorer(Protocol):
    """A scorer that reads something about the learner."""

    @property
    def cohorts(self) -> Cohorts: ...

    def logits(self, documents: Sequence[Document], cohorts: Sequence[Cohort]) -> Floats:
        """Each document as its cohort finds it. The same object may come for several cohorts."""

    def write(self, folder: Path) -> None: ...


@runtime_checkable
class Reporting(Protocol):
    def report(self) -> Mapping[str, int]:
        """Counts of what has happened in scoring so far, which belong beside its results."""


class Fit(NamedTuple):
    """`logits` has one for each example, without its offset; the threshold is chosen on them.

    For a personal kind they are out of fold: the example's label had no part in its logit.
    None stands for a model that only says yes or no, and has no threshold to choose.
    """

    scorer: Scorer | CohortScorer
    logits: Floats | None
    parameters: dict[str, Any]


class Options(NamedTuple):
    """`settings` is an instance of the kind's class. `checkpoints` is a folder to resume from."""

    settings: Any
    progress: Progress
    encoder: str | None = None
    norms: Path | None = None
    init_from: Path | None = None
    checkpoints: Path | None = None


# Takes the examples and, for each, a fixed offset: the logit due to a highlight and, for a
# personal kind, to its learner.
Trainer = Callable[[Examples, Floats], Fit]


class Kind(NamedTuple):
    """`prepare` fetches what training needs, so that it fails before the long work starts.

    `inputs` names those of encoder, norms and init_from that it takes. A kind that is not
    `personal` is trained as in the DLU paper: on every labelled token, with no personal step.
    """

    prepare: Callable[[Options], Trainer]
    read: Callable[[Path], Scorer | CohortScorer]
    personal: bool = True
    settings: type = NoSettings
    inputs: tuple[str, ...] = ()
