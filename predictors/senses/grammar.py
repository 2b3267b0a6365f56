"""What the word after a verb says about its sense."""

from predictors.lexicon import network
from predictors.lexicon.synsets import OBJECT_FRAMES
from predictors.senses.interface import Meaning, Question

_OBJECT_OPENERS = "the a an his her their its my our your him them it me us this these some"
_CLAUSE_ENDERS = ". , ; and in on at from with into for by of"
# WordNet's verb frames that allow each next word.
_FRAMES_BEFORE = {
    "that": frozenset({26, 34}),
    "to": frozenset({4, 12, 22, 27, 28, 32}),
    **dict.fromkeys(_OBJECT_OPENERS.split(), OBJECT_FRAMES | {6, 7}),
}
_WITHOUT_OBJECT = frozenset({1, 2, 3, 4, 13, 22, 23})


def breaks_frame(question: Question, meaning: Meaning) -> bool:
    """Whether the next word rules out this sense of a verb, as an object rules out `to sleep`."""
    if not meaning.synset.endswith("v"):
        return False
    after = question.span.document.tokens[question.span.end : question.span.end + 1]
    following = after[0].text.lower() if after else "."
    allowed = _FRAMES_BEFORE.get(following)
    could_be_passive = question.span.tokens[0].text.endswith(("ed", "en"))
    if following in _CLAUSE_ENDERS.split() and not could_be_passive:
        allowed = _WITHOUT_OBJECT
    return allowed is not None and allowed.isdisjoint(network.synset(meaning.synset).frames)
