"""Tag a sentence with the British National Corpus's CLAWS5 tags.

The probabilities are HanTa's. The search is done here, because HanTa's own fails on long
sentences and cannot be told what is known about a word from elsewhere.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

Scores = Mapping[str, float]
_State = tuple[str, str]

_START: _State = ("EMPTY", "START")
_START_NUMBER = 1
_BEAM_STATES = 8
_UNSEEN_TRANSITION = -20.0
# HanTa's cost grows with the square of a word's length, and the ending tells most.
_LONGEST_WORD = 24


def is_known(word: str) -> bool:
    """Tell whether the corpus had this lower-case word often enough to count its tags."""
    return word in _model().cache


def tag_probabilities(word: str) -> dict[str, float]:
    """Return log P(word, tag) of a lower-case word, guessed from its shape if it is unknown."""
    scores = _model().tag_word(word[-_LONGEST_WORD:], cutoff=8, casesensitive=False)
    return {tag: float(score) for tag, score in scores if tag in tag_priors()}


@cache
def tag_priors() -> Scores:
    model = _model()
    priors = {model.int2tag[tag]: float(score) for tag, score in model.LP_wtag.items()}
    return {tag: score for tag, score in priors.items() if tag not in {"UNC", "!!!", "IN", "NN"}}


def best_tags(candidates: Sequence[Scores]) -> list[str]:
    """Return the likeliest tags by beam search, given log P(word, tag) at each position."""
    priors = tag_priors()
    beam = {_START: 0.0}
    trail: list[dict[_State, _State]] = []
    for scores in candidates:
        totals: dict[_State, float] = {}
        sources: dict[_State, _State] = {}
        for source, so_far in beam.items():
            onward = _transitions(source)
            for tag, score in scores.items():
                total = so_far + onward.get(tag, _UNSEEN_TRANSITION) + score - priors[tag]
                state = (source[1], tag)
                if state not in totals or total > totals[state]:
                    totals[state], sources[state] = total, source
        kept = sorted(totals, key=totals.__getitem__, reverse=True)[:_BEAM_STATES]
        beam = {state: totals[state] for state in kept}
        trail.append(sources)
    state, tags = next(iter(beam)), []
    for sources in reversed(trail):
        tags.append(state[1])
        state = sources[state]
    return tags[::-1]


@cache
def _model() -> Any:
    from HanTa.HanoverTagger import HanoverTagger

    # Given a bare name, HanTa would first unpickle a file of that name in the working folder.
    return HanoverTagger(str(files("HanTa") / "morphmodel_en.pgz"))


@cache
def _transitions(state: _State) -> Scores:
    """log P(tag | the two tags before it)."""
    model = _model()
    numbers = tuple(_START_NUMBER if tag == "START" else model.tag2int[tag] for tag in state)
    onward = model.LP_trans_word.get(numbers, {})
    return {model.int2tag[tag]: float(score) for tag, score in onward.items()}
