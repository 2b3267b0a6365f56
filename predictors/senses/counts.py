"""The `counts` model: the commonest sense first, whatever the sentence. It has nothing to learn."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from predictors.arrays import Floats
from predictors.ml import Kind
from predictors.ml.settings import NoSettings
from predictors.senses.interface import Question


class CountModel:
    def chances(self, questions: Sequence[Question]) -> list[Floats]:
        return [shares(question) for question in questions]

    def write(self, folder: Path) -> None:
        pass


def shares(question: Question) -> Floats:
    """Return each meaning's smoothed share of uses, never above an earlier meaning's."""
    uses = np.minimum.accumulate([meaning.uses + 1.0 for meaning in question.meanings])
    result: Floats = uses / uses.sum()
    return result


KIND = Kind.of(NoSettings, lambda *_: CountModel(), lambda folder: CountModel())
