import json
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest

from predictors.lookup import KINDS, training
from predictors.lookup.interface import Fit
from predictors.ml.kinds import Kind
from tests.predictors.simulated import true_logits


@dataclass(frozen=True)
class ToySettings:
    error: float = 0.0
    rounds: int = 1


@dataclass(frozen=True)
class ToyScorer:
    """The simulation's truth about each word, plus `error` times something irrelevant."""

    error: float

    def logits(self, documents):
        words = [token.text for document in documents for token in document.tokens]
        return true_logits(words) + self.error * np.array([len(word) % 3 - 1 for word in words])

    def write(self, folder):
        (folder / "toy.json").write_text(json.dumps(self.error))

    @classmethod
    def read(cls, folder):
        return cls(json.loads((folder / "toy.json").read_text()))


@pytest.fixture
def toy(monkeypatch):
    """A kind that trains at once. It logs each start, and raises what `faults` has for it."""
    log = SimpleNamespace(started=[], faults={})

    def prepare(options):
        log.started.append(options)
        if fault := log.faults.get(len(log.started)):
            raise fault
        scorer = ToyScorer(options.settings.error)
        return lambda data, offsets: Fit(scorer, scorer.logits(data.documents)[data.tokens], {})

    # The pilot would be most of its cost, and has no highlights to measure.
    monkeypatch.setattr(training, "run_pilot", lambda data: (0.0, np.zeros(len(data.labels))))
    monkeypatch.setitem(KINDS, "toy", Kind(prepare, ToyScorer.read, False, ToySettings, ("norms",)))
    return log
