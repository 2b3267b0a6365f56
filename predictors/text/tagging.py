"""Give each word of a text its lemma and part of speech."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from predictors.text import claws
from predictors.text.candidates import Capital, candidates, is_ordinary
from predictors.text.forms import pieces
from predictors.text.headlines import missed_verb
from predictors.text.lemmas import lemma
from predictors.text.names import Habits, is_name_modifier, read_capitals
from predictors.text.universal import universal_tags


class Tagged(NamedTuple):
    lemma: str
    pos: str


def tag_sentences(sentences: Sequence[Sequence[str]]) -> Iterator[list[Tagged]]:
    """One result for each form. A contraction takes the lemma and tag of its first part."""
    split = [[pieces(form) for form in forms] for forms in sentences]
    expanded = [[piece for parts in sentence for piece in parts] for sentence in split]
    habits = Habits.of(expanded)
    for sentence, forms in zip(split, expanded, strict=True):
        tagged = _tag(forms, habits)
        yield [tagged[head] for head in accumulate(map(len, sentence[:-1]), initial=0)]


def _tag(forms: Sequence[str], habits: Habits) -> list[Tagged]:
    capitals = read_capitals(forms, habits)
    options = [_options(forms, capitals, index) for index in range(len(forms))]
    tags = claws.best_tags(options)
    if (verb := missed_verb(forms, tags)) is not None:
        options[verb] = {"VVZ": 0.0}
        tags = claws.best_tags(options)
    tagged = []
    for index, pos in enumerate(universal_tags(forms, tags)):
        form, tag = forms[index], tags[index]
        if pos == "PROPN" and tags[index + 1 : index + 2] == ["NP0"] and _is_modifier(form):
            tagged.append(Tagged(form, "ADJ"))
        else:
            tagged.append(Tagged(lemma(form, tag, pos, _keeps(form, pos, capitals[index])), pos))
    return tagged


def _options(forms: Sequence[str], capitals: Sequence[Capital], index: int) -> claws.Scores:
    if forms[index] in {"'", "’"} and _is_plural_possessive(forms, index):
        return {"POS": 0.0}
    return candidates(forms[index], capitals[index])


def _is_plural_possessive(forms: Sequence[str], index: int) -> bool:
    """An apostrophe after an s, before a word, with no quotation open nearby."""
    earlier = forms[max(index - 12, 0) : index]
    if not earlier or not earlier[-1].endswith("s") or {"'", "‘", "`"} & set(earlier):
        return False
    return index + 1 < len(forms) and forms[index + 1][:1].isalnum()


def _is_modifier(form: str) -> bool:
    return form.istitle() and is_name_modifier(form.lower())


def _keeps(form: str, pos: str, capital: Capital) -> bool:
    """Whether the capitals belong to the word, as in "French" and "DNA"."""
    if capital is Capital.ABSENT or pos not in {"ADJ", "NOUN"}:
        return False
    return capital is Capital.DELIBERATE or not is_ordinary(form.lower())
