"""Entries and first definitions for a word or phrase that stands in no sentence."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from predictors import wordnet
from predictors.text import Document, Token, analyse, normalise
from predictors.wordnet import base_forms
from readassist.dictionary.contractions import expand
from readassist.dictionary.derivation import derived_entries
from readassist.dictionary.entries import Entry, Explanation, Sense, without_repeats
from readassist.dictionary.explain import explain
from readassist.dictionary.glosses import with_glosses
from readassist.dictionary.rows import MODEL_WRITTEN, WIKTIONARY, WORDNET, Found
from readassist.dictionary.spelling import fold, stems
from readassist.dictionary.words import Word, added_rows, ordinary_rows

_LONGEST = 200
_SOURCES = (MODEL_WRITTEN, WORDNET, WIKTIONARY)


def entries_for(text: str, pos: str = "") -> list[Entry]:
    """Look a bare word up: this part of speech first, then the commonest, and no names."""
    word = Word(text, text, pos or "X")
    first, _, rest = fold(text).partition(" ")
    found = Found([*word.spellings(), first])
    rows = ordinary_rows(word, found) or added_rows(word, found)
    if not rows and rest:
        # A phrasal verb, perhaps as `gave up` or `looking after`.
        irregular = (fold(row.text) for row in found.spelt(first) if row.pos == "VERB")
        verbs = [first, *irregular, *(stem for stem, tag in stems(first) if tag == "VERB")]
        phrases = Found(f"{verb} {rest}" for verb in verbs)
        rows = [row for verb in verbs for row in phrases.spelt(f"{verb} {rest}") if not row.is_name]
    if not any(row.uses or row.pos == pos for row in rows):
        # The counts miss British spellings and rare words.
        rows.sort(key=lambda row: -len(row.senses()))
    return [row.entry() for row in rows] or list(derived_entries(word))


def all_senses(text: str, language: str) -> list[dict[str, Any]]:
    """Describe every sense of a bare word or phrase, over all its parts of speech."""
    text = " ".join(normalise(text[:_LONGEST]).split())
    names = explain(Document(text, (_whole(text),)), 0, 1).entries if text else ()
    entries = without_repeats([*(() if text.islower() else names), *entries_for(text)])
    glossed = with_glosses(Explanation(text, text, "X", phrases=tuple(entries)), language)
    return [described(entry, sense) for entry in glossed.phrases for sense in entry.senses]


def described(entry: Entry | None, sense: Sense | None) -> dict[str, Any]:
    """Give a sense the fields that `explain` and `define --json` print."""
    if entry is None or sense is None:
        empty = dict.fromkeys(["headword", "pos", "sense", "definition"])
        return {**empty, "synsets": [], "translation": []}
    return {
        "headword": entry.headword,
        "pos": entry.pos,
        "sense": sense.id or sense.synset or None,
        "definition": sense.definition,
        "synsets": list(sense.covers or filter(None, [sense.synset])),
        "translation": list(sense.gloss.words) if sense.gloss else [],
    }


def first_definition(text: str) -> str | None:
    text = " ".join(normalise(text[:_LONGEST]).split())
    if text.lower().endswith(("'s", "’s")) and not expand(_whole(text), ()):
        text = text[:-2]
    found = [explain(document, 0, len(document.tokens)) for document in _readings(text)]
    if expansion := next((word.expansion for word in found if word.expansion), None):
        return f"short for {expansion}"
    entries = [word.entries[0] for word in found if word.entries]
    if entries:
        # WordNet's counts would make `will` a noun.
        sense = min(entries, key=lambda e: (_SOURCES.index(e.source), e.pos != "AUX")).senses[0]
        return "(rude) " * sense.is_offensive + sense.definition
    parts = next((word.parts for word in found if word.parts and " " not in text), ())
    if len(parts) == len(fold(text).split()) > 1:
        return "; ".join(f"{part.headword}: {part.senses[0].definition}" for part in parts)
    return None


def _likeliest(text: str) -> tuple[str, str] | None:
    """The lemma and part of speech. Counts miss British spellings, so senses count too."""
    word, usage = text.lower(), wordnet.usage()
    weights = {
        (lemma, pos): sum(usage[lemma][pos]) * (3 if lemma == word and word[-1] != "s" else 1)
        for pos in wordnet.FILE_SUFFIXES
        for lemma in (word, *base_forms(word, pos))
        if pos in usage.get(lemma, ())
    }
    return max(weights, key=weights.__getitem__, default=None)


def _whole(text: str) -> Token:
    return Token(text, text, "X", 0, 0, 0, len(text))


def _readings(text: str) -> Iterator[Document]:
    """A tagger needs a sentence, so first the text is taken whole."""
    if not text:
        return
    whole = _whole(text)
    if text.islower() and (likeliest := _likeliest(text)):
        yield Document(text, (replace(whole, lemma=likeliest[0], pos=likeliest[1]),))
    yield Document(text, (whole,))
    if tokens := (tagged := analyse(text)).tokens:
        yield tagged
        first, *rest = tokens
        # `gave up` and `looking after` are verbs, whatever the tagger makes of them.
        for lemma in (first.text, *base_forms(first.text.lower(), "VERB")) if rest else ():
            yield Document(tagged.text, (replace(first, pos="VERB", lemma=lemma), *rest))
