"""A sense-tagged corpus as questions about WordNet's senses."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from predictors.corpora.senseval import Instance
from predictors.lexicon import network
from predictors.lexicon.inflection import base_forms
from predictors.lexicon.wordnet import FILE_SUFFIXES, Sense
from predictors.senses.interface import Answered, Meaning, Question, SenseModel


class Asked(NamedTuple):
    """`keys` has the sense key of each of the question's meanings."""

    id: str
    question: Question
    keys: tuple[str, ...]


def asked(instances: Sequence[Instance]) -> list[Asked]:
    """Without those that WordNet has no entry for."""
    found = []
    for instance in instances:
        if senses := _senses(instance):
            question = Question(instance.span, senses[0].lemma, tuple(map(_meaning, senses)))
            found.append(Asked(instance.id, question, tuple(sense.key for sense in senses)))
    return found


def answered(questions: Sequence[Asked], gold: Mapping[str, frozenset[str]]) -> list[Answered]:
    return [
        Answered(question, frozenset(at for at, key in enumerate(keys) if key in gold[name]))
        for name, question, keys in questions
        if name in gold
    ]


def best_keys(model: SenseModel, questions: Sequence[Asked]) -> dict[str, str]:
    chances = model.chances([each.question for each in questions])
    return {q.id: q.keys[int(each.argmax())] for q, each in zip(questions, chances, strict=True)}


def _senses(instance: Instance) -> list[Sense]:
    [token] = instance.span.tokens
    lemma, tags = token.lemma.lower(), [token.pos] if token.pos in FILE_SUFFIXES else []
    spellings = [lemma, lemma.replace("-", " "), lemma.replace(" ", "-")]
    tried = (
        network.senses_of(spelling, pos)
        for pos in (*tags, *FILE_SUFFIXES)
        for spelling in (*spellings, *base_forms(lemma, pos))
    )
    return next(filter(None, tried), [])


def _meaning(sense: Sense) -> Meaning:
    synset = network.synset(network.synset_id(sense))
    return Meaning(synset.words, synset.definition, synset.examples, sense.uses, synset.id)
