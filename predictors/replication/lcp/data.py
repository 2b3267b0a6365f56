"""CompLex in folds. Test scores are kept apart, where no system can reach them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.complexity.data import cwi_examples, target_of
from predictors.complexity.interface import Rated, Target
from predictors.corpora.complex import Line
from predictors.corpora.places import in_or_beside
from predictors.errors import InputError
from predictors.evaluation import workspace
from predictors.learning.folds import folds_by
from predictors.lexicon.ratings import Ratings, all_ratings

TEST = -1


@dataclass(frozen=True)
class Data:
    """The training lines and then the test lines, whose fold is `TEST` and whose score is NaN."""

    folder: Path
    norms: Path | None
    lines: list[Line]
    folds: Integers

    @classmethod
    def of(
        cls, folder: Path, norms: Path | None, train: list[Line], test: list[Line], count: int
    ) -> "Data":
        # No word of the test set is in the training set, so the folds keep words apart too.
        folds = folds_by([_text(line).lower() for line in train], count, "different targets")
        lines = [*train, *(line._replace(score=None) for line in test)]
        return cls(folder, norms, lines, np.array([*folds, *[TEST] * len(test)]))

    @cached_property
    def targets(self) -> list[Target]:
        return [target_of(line) for line in self.lines]

    @cached_property
    def scores(self) -> Floats:
        return np.array([line.score for line in self.lines], dtype=float)

    def rows_of(self, part: str) -> Flags:
        """`words`, `phrases` or `both`."""
        phrases = np.array([" " in _text(line) for line in self.lines])
        return {"words": ~phrases, "phrases": phrases, "both": np.ones_like(phrases)}[part]

    @cached_property
    def ratings(self) -> dict[str, Ratings]:
        return all_ratings(self.norms)

    @cached_property
    def cwi_folder(self) -> Path:
        if (folder := in_or_beside(self.folder, "cwi2018")) is None:
            raise InputError(f"A system trains on CWI 2018. Put a folder cwi2018 in {self.folder}.")
        return folder

    @cached_property
    def cwi(self) -> list[Rated]:
        return cwi_examples(self.cwi_folder)

    @cached_property
    def fingerprint(self) -> str:
        return workspace.fingerprint([self.lines, self.folds.tolist()])


def _text(line: Line) -> str:
    return line.sentence[line.start : line.end]
