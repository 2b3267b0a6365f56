"""Notice a summary that denies what the article says, or says what it denies."""

from collections.abc import Iterator, Sequence

import numpy as np

from predictors.arrays import Flags
from predictors.summaries.overlap import synonymous
from predictors.summaries.terms import spelling
from predictors.text import Span, Token

_NEGATORS = frozenset(
    {"not", "no", "never", "cannot", "nobody", "none", "nothing", "nowhere", "neither", "nor"}
    # Learners often leave the apostrophe out.
    | {f"{verb}nt" for verb in ("do", "does", "did", "is", "are", "was", "were", "ca", "wo")}
    | {f"{verb}nt" for verb in ("has", "have", "had", "could", "would", "should")}
)
# Before "to", these negate the verb that follows.
_NEGATIVE_LEMMAS = frozenset({"fail", "refuse", "unable"})
_BREAKS = frozenset(
    {",", ";", ":", "and", "but", "so", "because", "although", "though", "while", "when", "if"}
    | {"after", "before", "until", "who", "which", "where"}
)


def contradicts(point: Span, passage: Span) -> bool:
    """Whether a word that both have is in a negative clause in one, and never in the other."""
    ours, theirs = _negated(point), _negated(passage)
    same = synonymous(passage.tokens, point.tokens)
    agrees = same & (theirs[:, None] == ours)
    # A word may come twice on either side, and one agreement clears it.
    doubtful = same & ~agrees.any(axis=0) & ~agrees.any(axis=1, keepdims=True)
    return bool(doubtful.any())


def _negated(span: Span) -> Flags:
    """For each token, whether its clause is negative. The span may have cut the negator off."""
    tokens = span.document.tokens
    first, last = tokens[span.start].sentence, tokens[span.end - 1].sentence
    around = [at for at, token in enumerate(tokens) if first <= token.sentence <= last]
    clauses = _clauses([tokens[at] for at in around])
    flags = np.array([flag for each in clauses for flag in [_is_negative(each)] * len(each)])
    return flags[span.start - around[0] : span.end - around[0]]


def _clauses(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    start = 0
    for at, token in enumerate(tokens):
        if at > start and (spelling(token) in _BREAKS or token.sentence != tokens[start].sentence):
            yield tokens[start:at]
            start = at
    yield tokens[start:]


def _is_negative(clause: Sequence[Token]) -> bool:
    forms = [spelling(token) for token in clause]
    for token, form, following in zip(clause, forms, [*forms[1:], ""], strict=True):
        if (form in _NEGATORS or form.endswith("n't")) and following not in ("only", "just"):
            return True
        if token.lemma == "deny" or (token.lemma in _NEGATIVE_LEMMAS and following == "to"):
            return True
    return False
