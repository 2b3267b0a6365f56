"""Compare the words of a summary and an article: shared terms, synonyms, and negation."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches

import numpy as np

from predictors import wordnet
from predictors.arrays import Flags, Floats
from predictors.lexicon import frequency
from predictors.text import Span, Token, plain_form
from predictors.wordnet import meanings

# On the Zipf scale. Words rarer than the second count no more, or one would outweigh a sentence.
_COMMONEST, _RAREST = 7.0, 4.0
_SENSES = 3
_SYNONYM, _RELATIVE = 0.8, 0.5
_STEM = 5
_NAME_WEIGHT = 0.6
_SURELY_A_WORD, _CLOSE_SPELLING = 3.0, 0.8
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


def spelling(token: Token) -> str:
    return plain_form(token.text).lower()


def terms(tokens: Iterable[Token]) -> dict[str, Token]:
    """Return the content words and numbers, by lemma."""
    return {token.lemma.lower(): token for token in tokens if token.content or token.pos == "NUM"}


def rarity(term: str) -> float:
    """Rate a term's rarity, from 0.1 for the commonest words to 1."""
    return min(max((_COMMONEST - frequency.listed_zipf(term)) / (_COMMONEST - _RAREST), 0.1), 1.0)


def overlaps(sources: Sequence[Span], passages: Sequence[Span]) -> Floats:
    """Return the share of each source sentence's weight that each passage of a summary has."""
    said = [terms(source.tokens) for source in sources]
    vocabulary = {term: token for each in said for term, token in each.items()}
    weights = np.array([[term in each for term in vocabulary] for each in said], float)
    # A word that is all over the article does not show which part was meant.
    mentions = Counter(token.lemma.lower() for token in sources[0].document.tokens)
    weights *= [_weight(token) / mentions[term] ** 0.5 for term, token in vocabulary.items()]
    matches = _matches(passages[0].document.tokens, list(vocabulary.values()))
    found = np.array([matches[each.start : each.end].max(axis=0) for each in passages])
    shares: Floats = weights @ found.T / weights.sum(axis=1, keepdims=True)
    return shares


def synonymous(written: Sequence[Token], source: Sequence[Token]) -> Flags:
    """Tell for each word of a summary and each of an article if they are the same or synonyms."""
    found: Flags = (_matches(written, source) >= _SYNONYM) & [each.content for each in source]
    return found


def _weight(token: Token) -> float:
    """A good summary leaves out most names and numbers."""
    is_detail = token.is_name or token.pos == "NUM"
    return rarity(token.lemma.lower()) * (_NAME_WEIGHT if is_detail else 1)


def _matches(written: Sequence[Token], vocabulary: Sequence[Token]) -> Floats:
    """How well each word of the summary stands for each word of the article."""
    stand_ins: dict[str, dict[int, float]] = defaultdict(dict)
    for column, token in enumerate(vocabulary):
        for word, worth in _stand_ins(token).items():
            stand_ins[word][column] = worth
    known = sorted({form for each in vocabulary for form in (spelling(each), each.lemma.lower())})
    matches = np.zeros((len(written), len(vocabulary)))
    for row, token in zip(matches, written, strict=True):
        if token.content or token.pos == "NUM":
            lemma = token.lemma.lower()
            for word in (_stem(lemma), lemma, _corrected(spelling(token), known)):
                for column, worth in stand_ins.get(word, {}).items():
                    row[column] = max(row[column], worth)
    return matches


def _stand_ins(token: Token) -> Mapping[str, float]:
    lemma = token.lemma.lower()
    own = meanings(lemma, token.pos)[:_SENSES]
    near = [wordnet.synset(related) for synset in own for related in synset.related]
    relatives = {
        word.lower(): worth
        for synsets, worth in ((near, _RELATIVE), (own, _SYNONYM))
        for synset in synsets
        for word in synset.words
    }
    return relatives | {_stem(lemma): _SYNONYM, lemma: 1.0, spelling(token): 1.0}


def _stem(lemma: str) -> str:
    """Joins "protect" and "protection". The hyphen keeps it apart from whole words."""
    return f"{lemma[:_STEM]}-"


def _corrected(form: str, known: Sequence[str]) -> str:
    if not form.isalpha() or frequency.listed_zipf(form) >= _SURELY_A_WORD:
        return form
    return next(iter(get_close_matches(form, known, 1, _CLOSE_SPELLING)), form)


def contradicts(point: Span, passage: Span) -> bool:
    """Tell whether a shared word is in a negative clause in one, and never in the other."""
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
