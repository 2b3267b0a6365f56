"""What a complexity model provides, and its training examples from CompLex and CWI 2018."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from predictors.arrays import Floats
from predictors.corpora import cwi
from predictors.corpora.complex import PARTS, Line, read_part
from predictors.corpora.cwi import to_corpus
from predictors.errors import InputError
from predictors.ml.kinds import Writable
from predictors.text import Span, analyse_around, analyse_tokens

_CWI_RATERS = 20
_LEAST_SHARED = 5


class Target(NamedTuple):
    """`genre` is the name of CompLex's corpus, and empty for any other text."""

    span: Span
    genre: str = ""

    @property
    def is_phrase(self) -> bool:
        return len(self.span.text.split()) > 1


class Rated(NamedTuple):
    target: Target
    score: float


class ComplexityModel(Writable, Protocol):
    def scores(self, targets: Sequence[Target]) -> Floats:
        """Score each target's complexity from 0 to 1."""


def target_of(line: Line) -> Target:
    return Target(analyse_around(line.sentence, line.start, line.end), line.genre)


def training_lines(folder: Path) -> list[Line]:
    splits = ("train", "trial")
    return [line for part in PARTS for split in splits for line in read_part(folder, part, split)]


def rated(lines: Iterable[Line]) -> list[Rated]:
    return [Rated(target_of(line), line.score) for line in lines if line.score is not None]


def cwi_examples(folder: Path, split: str = "train") -> list[Rated]:
    """Read CWI 2018 as examples, each scored by the share of people who marked it."""
    corpus = to_corpus(cwi.read_split(folder, split))
    documents = [analyse_tokens(record.tokens) for record in corpus.records]
    return [
        Rated(Target(Span(documents[record], start, end)), marks / _CWI_RATERS)
        for record, start, end, marks in corpus.instances
    ]


def rescaled(extra: Sequence[Rated], onto: Sequence[Rated]) -> list[Rated]:
    """Rescale `extra` so that the targets in both sets have the same mean and spread."""
    theirs, ours = _mean_by_text(extra), _mean_by_text(onto)
    shared = np.array([(theirs[text], ours[text]) for text in theirs if text in ours])
    if len(shared) < _LEAST_SHARED or not shared[:, 0].std():
        raise InputError(
            f"The two sets need {_LEAST_SHARED} words in common, with differing scores, to be put "
            "on one scale. Train without CWI 2018."
        )
    (their_mean, our_mean), (their_spread, our_spread) = shared.mean(axis=0), shared.std(axis=0)
    slope = our_spread / their_spread
    return [
        Rated(target, float(np.clip(our_mean + slope * (score - their_mean), 0, 1)))
        for target, score in extra
    ]


def _mean_by_text(examples: Iterable[Rated]) -> dict[str, float]:
    scores = defaultdict(list)
    for target, score in examples:
        scores[target.span.text.lower()].append(score)
    return {text: sum(values) / len(values) for text, values in scores.items()}
