"""Training examples from CompLex, and from CWI 2018 put on CompLex's scale."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from predictors.complexity.interface import Rated, Target
from predictors.corpora import cwi
from predictors.corpora.complex import PARTS, Line, read_part
from predictors.corpora.cwi_records import to_corpus
from predictors.errors import InputError
from predictors.text.analysis import analyse_around, analyse_tokens
from predictors.text.document import Span

_CWI_RATERS = 20
_LEAST_SHARED = 5


def target_of(line: Line) -> Target:
    return Target(analyse_around(line.sentence, line.start, line.end), line.genre)


def training_lines(folder: Path) -> list[Line]:
    splits = ("train", "trial")
    return [line for part in PARTS for split in splits for line in read_part(folder, part, split)]


def rated(lines: Iterable[Line]) -> list[Rated]:
    return [Rated(target_of(line), line.score) for line in lines if line.score is not None]


def cwi_examples(folder: Path, split: str = "train") -> list[Rated]:
    """A score is the share of people who marked the target."""
    corpus = to_corpus(cwi.read_split(folder, split))
    documents = [analyse_tokens(record.tokens) for record in corpus.records]
    return [
        Rated(Target(Span(documents[record], start, end)), marks / _CWI_RATERS)
        for record, start, end, marks in corpus.instances
    ]


def rescaled(extra: Sequence[Rated], onto: Sequence[Rated]) -> list[Rated]:
    """By the line that gives the targets in both sets the same mean and spread."""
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
