"""The built-in sources as rows: WordNet 3.0, and the model-written entries in `data/`."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from predictors.lexicon import wordnet
from predictors.lexicon.synsets import Synset, synsets
from readassist.dictionary.offence import (
    has_coarse_synonyms,
    has_rude_word,
    is_offensive,
    is_sexual,
)
from readassist.dictionary.pronunciation import ipa
from readassist.dictionary.rows import MODEL_WRITTEN, WORDNET, Row, StoredSense
from readassist.dictionary.spelling import fold, key_of

DATA = Path(__file__).parent / "data"
_MOST_EXAMPLES = 3
_PLAIN_ENDINGS = frozenset({"at", "by", "for", "in", "into", "it", "on", "to", "under", "with"})
_MOST_SENSES_OF_A_NARROW_VERB = 5
_ROMAN_NUMERAL = re.compile("[ivxlcdm]+", re.IGNORECASE)


def all_rows() -> Iterator[Row]:
    yield from written_rows()
    yield from _wordnet_rows()


def written_rows() -> Iterator[Row]:
    senses: dict[tuple[str, str], list[StoredSense]] = defaultdict(list)
    for path in sorted((DATA / "entries").glob("*.tsv")):
        for headword, pos, definition, example, *synset in _table(path):
            senses[headword, pos].append(StoredSense(definition, [example], synset="".join(synset)))
    for (headword, pos), found in senses.items():
        yield Row.of(headword, pos, MODEL_WRITTEN, found, ipa(headword, pos))


def _wordnet_rows() -> Iterator[Row]:
    hidden = {(headword, pos) for headword, pos in _table(DATA / "hidden.tsv")}
    for (headword, pos), senses in _wordnet_senses().items():
        if (headword, pos) not in hidden:
            row = Row.of(headword, _tag(headword, pos, senses), WORDNET, senses, ipa(headword, pos))
            yield row
            for form in map(fold, _irregular_forms(pos).get(headword, ())):
                if form != row.form:
                    yield row._replace(key=key_of(form), form=form)


def _tag(headword: str, pos: str, senses: Sequence[StoredSense]) -> str:
    """WordNet files the numbers under adjectives."""
    return "NUM" if pos == "ADJ" and _is_number([headword, *senses[0].synonyms]) else pos


def _is_number(synonyms: Sequence[str]) -> bool:
    return any(map(str.isdigit, synonyms))


def _table(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        _header, *rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    return rows


def _wordnet_senses() -> dict[tuple[str, str], list[StoredSense]]:
    """The senses of each (headword with its capitals, part of speech), commonest first."""
    by_offset = {(synset.pos, synset.offset): synset for synset in synsets()}
    table: dict[tuple[str, str], list[StoredSense]] = defaultdict(list)
    senses = sorted(wordnet.senses(), key=lambda sense: sense.number)
    verb_senses = Counter(sense.lemma for sense in senses if sense.pos == "VERB")
    for sense in senses:
        synset = by_offset[sense.pos, sense.offset]
        synonyms = [word for word in synset.words if word.lower() != sense.lemma]
        offensive = is_offensive(sense.lemma, synset)
        if offensive or has_coarse_synonyms(synset):
            synonyms = []
        if _is_number(synset.words):
            synonyms = [word for word in synonyms if not _ROMAN_NUMERAL.fullmatch(word)]
        stored = StoredSense(
            synset.definition,
            _best_examples(synset, sense.lemma),
            synonyms,
            sense.key,
            synset.id,
            sense.uses,
            synset.is_person,
            synset.takes_object,
            sense.pos == "VERB" and _is_often_literal(sense.lemma, verb_senses),
            offensive,
        )
        for headword in synset.words:
            if headword.lower() == sense.lemma:
                table[headword, sense.pos].append(stored)
    return table


def _is_often_literal(verb: str, verb_senses: Counter[str]) -> bool:
    """A verb of many senses goes with any preposition, whereas `rely` is only ever `rely on`."""
    head, _, ending = verb.partition(" ")
    return ending in _PLAIN_ENDINGS and verb_senses[head] > _MOST_SENSES_OF_A_NARROW_VERB


def _best_examples(synset: Synset, lemma: str) -> Sequence[str]:
    """The examples that use this word. One that uses a synonym would puzzle a learner."""
    if not synset.examples:
        return []
    first = lemma.split()[0]
    stem = re.sub(r"(?<=..)[ey]$", "", first)
    starts = [f" {form}" for form in (stem, *_irregular_forms(synset.pos).get(first, ()))]
    own = [
        example
        for example in synset.examples
        if any(start in f" {example.lower()}" for start in starts) and not has_rude_word(example)
    ]
    return [example for example in own if not is_sexual(example)][:_MOST_EXAMPLES]


@cache
def _irregular_forms(pos: str) -> dict[str, list[str]]:
    forms = defaultdict(list)
    for form, lemmas in wordnet.irregular_forms(pos).items():
        for lemma in lemmas:
            forms[lemma].append(form)
    return forms
