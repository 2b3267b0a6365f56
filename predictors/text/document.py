"""Analysed text: the text kept whole, and tokens as positions in it."""

from dataclasses import dataclass

# Universal tags of the words that DLU labels, which include names.
CONTENT_TAGS = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV"})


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
