"""The feature families of Kapelner et al., from open resources. A name is `family.feature`."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from math import log1p
from typing import NamedTuple

import numpy as np

from predictors.contexts import neighbours
from predictors.lexicon import valence, word_zipf
from predictors.lexicon.gloss_corpus import gloss_corpus, stem
from predictors.lexicon.word_features import word_feature_names, word_row
from predictors.text import Document, Span, Token

Features = Iterator[tuple[str, float]]

_GRAMS = ((1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1), (1, 2), (2, 2))
_RARITIES = (3.5, 4.0, 4.5, 5.0, 5.5, 6.0)
_WORD_FACTS = ("length", "syllables", "family_zipf", "latinate", "depth", "concrete", "pos_share")
_TAGS = ("NOUN", "VERB", "ADJ", "ADV", "PROPN", "PRON", "DET", "ADP", "AUX")
_CONNECTIVES = {
    "cause": {"because", "since", "so", "therefore", "thus", "hence", "due", "cause", "result"},
    "contrast": {"but", "although", "though", "however", "yet", "despite", "unlike", "instead"},
    "time": {"after", "before", "when", "while", "until", "then", "once"},
    "addition": {"and", "also", "too", "both"},
    "choice": {"or", "either", "whether", "if", "unless"},
    "example": {"like", "as", "such", "example", "include", "mean", "call"},
    "negation": {"not", "no", "never", "nothing", "nobody", "none", "without"},
    "vagueness": {"something", "someone", "thing", "some", "sometimes", "it", "think", "know"},
}


class _Passage(NamedTuple):
    """`words` and `content` leave out the target and its repeats."""

    target: Span
    repeats: int
    words: Sequence[Token]
    content: Sequence[Token]


def named(target: Span) -> dict[str, float]:
    own = set(neighbours.repeats(target))
    words = [t for at, t in enumerate(target.document.tokens) if t.is_word and at not in own]
    content = [token for token in words if token.content and not token.is_name]
    passage = _Passage(target, len(own) // len(target.tokens), words, content)
    return {
        f"{family}.{name}": value
        for family, measure in FAMILIES.items()
        for name, value in measure(passage)
    }


@cache
def names() -> list[str]:
    word = Token("word", "word", "NOUN", 0, 0, 0, 4)
    return list(named(Span(Document("word", (word,)), 0, 1)))


def _surface(passage: _Passage) -> Features:
    target, tokens = passage.target, passage.target.document.tokens
    yield "words", log1p(len(passage.words))
    yield "content_words", log1p(len(passage.content))
    yield "sentences", log1p(tokens[-1].sentence - tokens[0].sentence)
    yield "commas", log1p(sum(token.text in ",;:(" for token in tokens))
    yield "place", target.start / len(tokens)
    yield "target_uses", log1p(passage.repeats)
    tags = Counter(token.pos for token in passage.words)
    yield from ((tag.lower(), log1p(tags[tag])) for tag in _TAGS)


def _ngrams(passage: _Passage) -> Features:
    target, corpus = passage.target, gloss_corpus()
    edge = [";", ";"]
    text = [*edge, *(stem(t.text) if t.is_word else ";" for t in target.document.tokens), *edge]
    first, end = target.start + len(edge), target.end + len(edge)
    word = text[end - 1]
    yield "target_zipf", word_zipf(target.text)
    for before, after in _GRAMS:
        left, right = text[first - before : first], text[end : end + after]
        with_target, with_any = (corpus.count([*left, each, *right]) for each in (word, None))
        yield f"count_{before}_{after}", log1p(with_target)
        yield f"blank_count_{before}_{after}", log1p(with_any)
        yield f"probability_{before}_{after}", with_target / (with_any + 1)


def _similar(passage: _Passage) -> Features:
    present = {stem(token.lemma) for token in passage.words}
    tiers = neighbours.similar(neighbours.lemma_of(passage.target))
    for name, words in zip(neighbours.SIMILAR_TIERS, tiers, strict=True):
        yield name, len(present & words)


def _collocations(passage: _Passage) -> Features:
    present = {stem(token.lemma) for token in passage.words}
    bins = neighbours.collocates(neighbours.lemma_of(passage.target))
    for (low, high), words in zip(neighbours.COLLOCATE_BINS, bins, strict=True):
        yield f"top_{low + 1}_{high}", len(present & words)


def _sophistication(passage: _Passage) -> Features:
    zipfs = [word_zipf(token.text) for token in passage.words if not token.is_name]
    yield "information", log1p(sum(8 - zipf for zipf in zipfs))
    yield "mean_zipf", _mean(zipfs)
    yield "content_zipf", _mean([word_zipf(token.text) for token in passage.content])
    yield from zip(("rarest", "second_rarest"), sorted([*zipfs, 8, 8]), strict=False)
    yield from ((f"below_{cut}", log1p(sum(zipf < cut for zipf in zipfs))) for cut in _RARITIES)
    rows = [word_row(token.text, token.lemma, token.pos) for token in passage.content]
    means = np.sum([np.zeros(len(_columns())), *rows], axis=0) / max(len(rows), 1)
    yield from ((name, means[_columns()[name]]) for name in _WORD_FACTS)
    for name in ("senses", "uses_in_glosses"):
        yield name, _mean([log1p(row[_columns()[name]]) for row in rows])


def _cohesion(passage: _Passage) -> Features:
    lemmas = [token.lemma.lower() for token in passage.words]
    content = [token.lemma.lower() for token in passage.content]
    yield "type_share", len(set(lemmas)) / max(len(lemmas), 1)
    yield "content_share", len(content) / max(len(lemmas), 1)
    yield "repeated_content", log1p(len(content) - len(set(content)))
    in_sentences = {(token.sentence, token.lemma) for token in passage.content}
    yield "overlap", log1p(sum((number + 1, word) in in_sentences for number, word in in_sentences))
    for name, words in _CONNECTIVES.items():
        yield name, log1p(sum(lemma in words for lemma in lemmas))


def _sentiment(passage: _Passage) -> Features:
    values = [valence(token.text, token.lemma) for token in passage.words]
    own = valence(passage.target.text, neighbours.lemma_of(passage.target))
    yield "positive", log1p(sum(value for value in values if value > 0))
    yield "negative", log1p(-sum(value for value in values if value < 0))
    yield "strongest", max(map(abs, values), default=0)
    yield "feeling_share", _mean([value != 0 for value in values])
    yield "agreement", float(np.tanh(own * sum(values) / 4))


def _mean(values: Sequence[float]) -> float:
    return sum(values) / max(len(values), 1)


@cache
def _columns() -> dict[str, int]:
    return {name: column for column, name in enumerate(word_feature_names())}


FAMILIES: dict[str, Callable[[_Passage], Features]] = {
    "surface": _surface,
    "ngram": _ngrams,
    "similar": _similar,
    "collocation": _collocations,
    "sophistication": _sophistication,
    "cohesion": _cohesion,
    "sentiment": _sentiment,
}
