"""Explain a clicked word or a selected span, with one query."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

from predictors.text.document import Document, Token
from readassist.dictionary.candidates import Candidate, candidates, inflections
from readassist.dictionary.contractions import expand
from readassist.dictionary.entries import Entry, Explanation, Sense
from readassist.dictionary.names import name_entries
from readassist.dictionary.phrases import phrase_entries
from readassist.dictionary.rows import Found
from readassist.dictionary.words import Word, capitalised_rows, ordinary_rows

__all__ = ["Entry", "Explanation", "Sense", "explain"]

# Bounds the work for a long selection.
_MOST_PARTS = 12
_BETWEEN_PARTS = re.compile(r"[-‐‑–/&+]")


def explain(document: Document, start: int, end: int) -> Explanation:
    """What the dictionary has for `document.tokens[start:end]`, which may be nothing."""
    tokens = document.tokens
    if not 0 <= start < end <= len(tokens):
        raise IndexError(f"There are no tokens {start}:{end} in a text of {len(tokens)}.")
    text = document.text[tokens[start].start : tokens[end - 1].end]
    indices = [index for index in range(start, end) if tokens[index].is_word]
    if not indices:
        return Explanation(text, text, tokens[start].pos)
    if len(indices) == 1:
        return _explain_word(text, tokens, indices[0])
    return _explain_span(text, tokens, indices)


def _explain_word(text: str, tokens: Sequence[Token], index: int) -> Explanation:
    token = tokens[index]
    expansion = expand(token, tokens[index + 1 : index + 4])
    word, pieces = _word(tokens, index), _pieces(token)
    nearby = list(candidates(tokens, index))
    found = _fetch([word, *pieces], nearby)
    entries = _entries(word, found, in_longer_name=_in_longer_name(tokens, index))
    ordinary = [row.entry() for row in ordinary_rows(word, found)] if token.is_name else []
    return Explanation(
        text,
        token.lemma,
        token.pos,
        expansion,
        entries=tuple(entries),
        phrases=tuple(phrase_entries(nearby, found)),
        parts=() if entries or ordinary else _first_entries(pieces, found),
        ordinary=tuple(ordinary),
    )


def _explain_span(text: str, tokens: Sequence[Token], indices: list[int]) -> Explanation:
    whole = list(inflections([tokens[index] for index in indices], None))
    words = [_word(tokens, index) for index in indices[:_MOST_PARTS]]
    nearby = [found for index in indices[:_MOST_PARTS] for found in candidates(tokens, index)]
    found = _fetch(words, [*whole, *nearby])
    exact = [
        c for c in nearby if c.words[0] is tokens[indices[0]] and c.words[-1] is tokens[indices[-1]]
    ]
    # The learner says that these words belong together, so the tags may be overruled.
    entries = phrase_entries(exact, found) or [
        row.entry()
        for candidate in whole
        for row in found.alike(candidate.spelling)
        if row.form == candidate.spelling
    ]
    named = {entry.headword for entry in entries}
    return Explanation(
        text,
        lemma=entries[0].headword if entries else " ".join(text.split()),
        pos=entries[0].pos if entries else "X",
        entries=tuple(dict.fromkeys(entries)),
        phrases=tuple(e for e in phrase_entries(nearby, found) if e.headword not in named),
        parts=() if entries else _first_entries(words, found),
    )


def _fetch(words: Iterable[Word], phrases: Iterable[Candidate]) -> Found:
    of_words = (spelling for word in words for spelling in word.spellings())
    return Found(chain(of_words, (phrase.spelling for phrase in phrases)))


def _word(tokens: Sequence[Token], index: int) -> Word:
    """A contraction is looked up by its first word."""
    token = tokens[index]
    expansion = expand(token, ())
    return Word(expansion.split()[0] if expansion else token.text, token.lemma, token.pos)


def _pieces(token: Token) -> list[Word]:
    """The words in `and/or` or `anti-doping`. The last gives the whole its part of speech."""
    *modifiers, head = _BETWEEN_PARTS.split(token.text)
    if not modifiers or token.pos == "X" or not any(map(str.isalpha, token.text)):
        return []
    pos = "PROPN" if token.is_name else "X"
    pieces = [*(Word(text, text, pos) for text in modifiers), Word(head, head, token.pos)]
    return [piece for piece in pieces if len(piece.text) > 1][:_MOST_PARTS]


def _entries(word: Word, found: Found, *, in_longer_name: bool) -> list[Entry]:
    def as_name() -> list[Entry]:
        rows = capitalised_rows(word, found)
        return name_entries(word.text, rows, in_longer_name=in_longer_name)

    if word.pos == "PROPN":
        return as_name()
    ordinary = [row.entry() for row in ordinary_rows(word, found)]
    if word.text.islower():
        return ordinary or as_name()
    return [*ordinary, *as_name()] if word.lemma.islower() else [*as_name(), *ordinary]


def _first_entries(words: Iterable[Word], found: Found) -> tuple[Entry, ...]:
    firsts = (_entries(word, found, in_longer_name=True)[:1] for word in words)
    return tuple(dict.fromkeys(chain.from_iterable(firsts)))


def _in_longer_name(tokens: Sequence[Token], index: int) -> bool:
    beside = [*tokens[max(index - 1, 0) : index], *tokens[index + 1 : index + 2]]
    return any(token.is_name and token.sentence == tokens[index].sentence for token in beside)
