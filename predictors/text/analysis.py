from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from predictors.text.cleaning import PARAGRAPH_BREAK, normalise
from predictors.text.document import Document, Span, Token
from predictors.text.forms import plain_form
from predictors.text.sentences import sentence_slices
from predictors.text.tagging import tag_sentences
from predictors.text.tokeniser import token_spans

# Stored with analysed articles. Raise it when tokens, tags or lemmas change.
ANALYSER_VERSION = "2"

_Span = tuple[int, int]


class _Sentence(NamedTuple):
    paragraph: int
    spans: Sequence[_Span]
    forms: Sequence[str]


def analyse(raw: str) -> Document:
    """Normalise, split and tag a text. Every character but white space is in exactly one token."""
    text = normalise(raw)
    paragraphs, offset = [], 0
    for paragraph in text.split(PARAGRAPH_BREAK):
        paragraphs.append([(offset + start, offset + end) for start, end in token_spans(paragraph)])
        offset += len(paragraph) + len(PARAGRAPH_BREAK)
    return Document(text, tuple(_tokens(text, paragraphs)))


def analyse_tokens(words: Sequence[str]) -> Document:
    """Tag a tokenised text as one paragraph: one Token for each word, with its text unchanged."""
    text = " ".join(words)
    starts = accumulate((len(word) + 1 for word in words), initial=0)
    spans = [(start, start + len(word)) for start, word in zip(starts, words, strict=False)]
    return Document(text, tuple(_tokens(text, [spans])))


def analyse_around(text: str, start: int, end: int) -> Span:
    """Tag one paragraph as it is, with `text[start:end]` as whole tokens even inside a compound."""
    spans = [
        (low + first, low + last)
        for low, high in pairwise((0, start, end, len(text)))
        for first, last in token_spans(text[low:high])
    ]
    starts = [first for first, _ in spans]
    document = Document(text, tuple(_tokens(text, [spans])))
    return Span(document, bisect_left(starts, start), bisect_left(starts, end))


def _tokens(text: str, paragraphs: Sequence[Sequence[_Span]]) -> Iterator[Token]:
    sentences = list(_sentences(text, paragraphs))
    results = tag_sentences([sentence.forms for sentence in sentences])
    for number, (sentence, tagged) in enumerate(zip(sentences, results, strict=True)):
        for (start, end), (lemma, pos) in zip(sentence.spans, tagged, strict=True):
            yield Token(text[start:end], lemma, pos, sentence.paragraph, number, start, end)


def _sentences(text: str, paragraphs: Sequence[Sequence[_Span]]) -> Iterator[_Sentence]:
    for paragraph, spans in enumerate(paragraphs):
        forms = [plain_form(text[start:end]) for start, end in spans]
        for part in sentence_slices(forms):
            yield _Sentence(paragraph, spans[part], forms[part])
