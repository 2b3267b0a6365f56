"""The `counts` model: the commonest sense first, whatever the sentence. It has nothing to learn."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from predictors.arrays import Floats
from predictors.learning.settings import NoSettings
from predictors.learning.tasks import Kind
from predictors.senses.interface import Question


class CountModel:
    def chances(self, questions: Sequence[Question]) -> list[Floats]:
        return [shares(question) for question in questions]

    def write(self, folder: Path) -> None:
        pass


def shares(question: Question) -> Floats:
    """Smoothed, and never above the share of an earlier meaning."""
    uses = np.minimum.accumulate([meaning.uses + 1.0 for meaning in question.meanings])
    result: Floats = uses / uses.sum()
    return result


KIND = Kind(NoSettings, lambda *_: CountModel(), lambda folder: CountModel())
