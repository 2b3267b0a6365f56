"""Analysed text: the text kept whole, and tokens as positions in it."""

from dataclasses import dataclass, replace
from itertools import groupby

# Universal tags of the words that DLU labels, which include names.
CONTENT_TAGS = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV"})
# The lemma of the tokens that say whose turn it is in a dialogue.
SPEAKER = "<speaker>"


@dataclass(frozen=True, slots=True)
class Token:
    """One thing to click, or a mark. `paragraph` and `sentence` count from 0 through the text."""

    text: str
    lemma: str
    pos: str
    paragraph: int
    sentence: int
    start: int
    end: int

    @property
    def content(self) -> bool:
        return self.pos in CONTENT_TAGS

    @property
    def is_name(self) -> bool:
        """Names include their adjectives ("Supreme Court", "French"), which keep a capital."""
        return self.pos == "PROPN" or (self.pos == "ADJ" and self.lemma[:1].isupper())

    @property
    def is_word(self) -> bool:
        return self.pos not in {"PUNCT", "SYM"}


@dataclass(frozen=True, slots=True)
class Document:
    """Normalised text with its tokens; `text[token.start:token.end] == token.text`."""

    text: str
    tokens: tuple[Token, ...]


@dataclass(frozen=True, slots=True)
class Span:
    """A word or phrase where it stands: the tokens from `start` up to, but without, `end`."""

    document: Document
    start: int
    end: int

    @property
    def tokens(self) -> tuple[Token, ...]:
        return self.document.tokens[self.start : self.end]

    @property
    def characters(self) -> tuple[int, int]:
        return self.document.tokens[self.start].start, self.document.tokens[self.end - 1].end

    @property
    def text(self) -> str:
        return self.document.text[slice(*self.characters)]

    def sentence(self, reach: int) -> "Span":
        """Return its sentence, as far as `reach` tokens on each side."""
        tokens, start, end = self.document.tokens, self.start, self.end
        while start > max(self.start - reach, 0) and _joined(tokens[start - 1], tokens[start]):
            start -= 1
        while end < min(self.end + reach, len(tokens)) and _joined(tokens[end - 1], tokens[end]):
            end += 1
        return Span(self.document, start, end)

    def within(self, outer: "Span") -> "Span":
        """Return the same words, in a document that holds only `outer`."""
        offset, _ = outer.characters
        moved = (replace(t, start=t.start - offset, end=t.end - offset) for t in outer.tokens)
        document = Document(outer.text, tuple(moved))
        return Span(document, self.start - outer.start, self.end - outer.start)


def _joined(first: Token, second: Token) -> bool:
    return first.sentence == second.sentence


def sentences_of(document: Document) -> list[Span]:
    found, start = [], 0
    for _, tokens in groupby(document.tokens, lambda token: token.sentence):
        found.append(Span(document, start, start := start + len(list(tokens))))
    return found
