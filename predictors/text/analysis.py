from collections.abc import Iterator, Sequence
from itertools import accumulate

from predictors.text.cleaning import PARAGRAPH_BREAK, normalise
from predictors.text.document import Document, Token
from predictors.text.forms import plain_form
from predictors.text.sentences import sentence_ranges
from predictors.text.tagging import tag_sentence
from predictors.text.tokeniser import token_spans

# Stored with analysed articles. Raise it when tokens, tags or lemmas change.
ANALYSER_VERSION = "1"

_Span = tuple[int, int]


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


def _tokens(text: str, paragraphs: Sequence[Sequence[_Span]]) -> Iterator[Token]:
    sentence = 0
    for paragraph, spans in enumerate(paragraphs):
        forms = [plain_form(text[start:end]) for start, end in spans]
        for indices in sentence_ranges(forms):
            tagged = tag_sentence(forms[indices.start : indices.stop])
            for index, (lemma, pos) in zip(indices, tagged, strict=True):
                start, end = spans[index]
                yield Token(text[start:end], lemma, pos, paragraph, sentence, start, end)
            sentence += 1
