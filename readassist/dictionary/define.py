"""The first definition of a word or phrase that stands in no sentence."""

from collections.abc import Iterator
from dataclasses import replace

from predictors.lexicon.inflection import base_forms
from predictors.text import Document, Token, analyse, normalise
from readassist.dictionary.explain import explain
from readassist.dictionary.spelling import fold

_LONGEST = 200


def first_definition(text: str) -> str | None:
    text = " ".join(normalise(text[:_LONGEST]).split())
    for document in _readings(text):
        word = explain(document, 0, len(document.tokens))
        if word.expansion:
            return f"short for {word.expansion}"
        if word.entries:
            return word.entries[0].senses[0].definition
        pieces = fold(text).split()
        if " " not in text and len(word.parts) == len(pieces) > 1:
            return "; ".join(f"{part.headword}: {part.senses[0].definition}" for part in word.parts)
    return None


def _readings(text: str) -> Iterator[Document]:
    """A tagger needs a sentence, so first the text is taken whole, as no part of speech."""
    if not text:
        return
    yield Document(text, (Token(text, text, "X", 0, 0, 0, len(text)),))
    if tokens := (tagged := analyse(text)).tokens:
        yield tagged
        first, *rest = tokens
        # `gave up` and `looking after` are verbs, whatever the tagger makes of them.
        for lemma in (first.text, *base_forms(first.text.lower(), "VERB")) if rest else ():
            yield Document(tagged.text, (replace(first, pos="VERB", lemma=lemma), *rest))
