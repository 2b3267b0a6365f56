"""Decide which capital letters mark names, using the whole text as evidence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from predictors.lexicon.capitals import capitals
from predictors.lexicon.inflection import is_lemma
from predictors.text.abbreviations import words
from predictors.text.candidates import (
    Capital,
    is_function_word,
    is_ordinary,
    likeliest,
    word_scores,
)

# After these marks a writer may start afresh with a capital.
_FRESH_STARTS = words("\" ' “ ‘ `` ` « : • * ... … — -- |")
_HEADLINE_WORDS = 3
_LONGEST_ACRONYM = 5


@dataclass(frozen=True)
class Habits:
    """The words that a text writes in lower case, and those that it capitalises by choice."""

    lower: frozenset[str]
    capitalised: frozenset[str]

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]]) -> "Habits":
        lower, capitalised = set(), set()
        for forms in sentences:
            for form, capital in zip(forms, _by_position(forms), strict=True):
                if capital is Capital.ABSENT:
                    lower.add(form)
                elif capital is Capital.DELIBERATE and not is_function_word(form.lower()):
                    capitalised.add(form.lower())
        return cls(frozenset(lower), frozenset(capitalised))


def read_capitals(forms: Sequence[str], habits: Habits) -> list[Capital]:
    """What each word's capitals mean. The rest of the text settles some unclear ones."""
    found = list(_by_position(forms))
    for index, form in enumerate(forms):
        if found[index] is not Capital.UNCLEAR:
            continue
        word = form.lower()
        leads_name = found[index + 1 : index + 2] == [Capital.DELIBERATE]
        if leads_name and _starts_name(word, forms[index + 1].lower()):
            found[index] = Capital.DELIBERATE
        elif word in habits.lower:
            found[index] = Capital.UNCLEAR if word in habits.capitalised else Capital.ABSENT
        elif word in habits.capitalised:
            found[index] = Capital.DELIBERATE
    return found


def is_name_modifier(word: str) -> bool:
    """Whether a word stays an adjective inside a name, as in "Supreme Court"."""
    tag = likeliest(word_scores(word))
    return word in capitals().adjectives or (tag.startswith("AJ") and is_lemma(word, "ADJ"))


def _starts_name(word: str, following: str) -> bool:
    """Whether a first word belongs with the name after it: "President Rao", "New York"."""
    if is_function_word(word) or following == "i":
        return False
    tag = likeliest(word_scores(word))
    return tag in {"NN1", "NP0"} or is_lemma(f"{word} {following}", "NOUN")


def _by_position(forms: Sequence[str]) -> Iterator[Capital]:
    headline = _is_headline(forms)
    shouted = headline and not any(character.islower() for form in forms for character in form)
    fresh = True
    for index, form in enumerate(forms):
        if not any(map(str.isupper, form)):
            yield Capital.ABSENT
        elif len(form) > 1 and not form.istitle():
            yield Capital.UNCLEAR if _is_emphasis(forms, index, shouted) else Capital.DELIBERATE
        else:
            yield Capital.UNCLEAR if fresh or headline else Capital.DELIBERATE
        is_label = index < 2 and len(form) == 1 and (form.islower() or form.isdigit())
        is_label = is_label and forms[index + 1 : index + 2] == [")"]
        is_word = any(map(str.isalpha, form)) or (form[:1].isdigit() and index > 0)
        fresh = form in _FRESH_STARTS or (fresh and (is_label or not is_word))


def _is_emphasis(forms: Sequence[str], index: int, shouted: bool) -> bool:
    """Whether a word in capitals is an ordinary one, and no acronym."""
    form = forms[index]
    if not form.isupper() or form in {"US", "WHO"} or not is_ordinary(form.lower()):
        return False
    beside_capitals = sum(len(f) > 1 and f.isupper() for f in forms[max(index - 1, 0) : index + 2])
    return shouted or len(form) > _LONGEST_ACRONYM or beside_capitals > 1 or form == "NOT"


def _is_headline(forms: Sequence[str]) -> bool:
    """Whether every word that title case would capitalise has a capital."""
    initials = [
        form[0].isupper()
        for form in forms
        if form[:1].isalpha() and not (len(form) <= 4 and is_function_word(form.lower()))
    ]
    is_statement = forms[-1] == "." and any(map(str.islower, forms))
    return len(initials) >= _HEADLINE_WORDS and all(initials) and not is_statement
