"""Decide which capital letters mark names, using the whole text as evidence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from predictors.text import candidates
from predictors.text.claws import is_known
from predictors.text.tokeniser import words
from predictors.wordnet import capitals, is_lemma

# After these marks a writer may start afresh with a capital.
_FRESH_STARTS = words("\" ' “ ‘ `` ` « : • * ... … — -- |")
_TITLES = words("""
    president minister chancellor premier governor senator representative congressman
    congresswoman secretary ambassador mayor judge justice sheriff professor doctor king queen
    prince princess lord lady sir pope cardinal bishop general admiral colonel captain sergeant
    lieutenant detective chief chairman director hurricane typhoon cyclone storm mount lake team
""")
_SPEECH_VERBS = words("said says told tells announced added denied stated wrote tweeted replied")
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
                if capital is candidates.Capital.ABSENT:
                    lower.add(form)
                elif capital is candidates.Capital.DELIBERATE and not candidates.is_function_word(
                    form.lower()
                ):
                    capitalised.add(form.lower())
        return cls(frozenset(lower), frozenset(capitalised))


def read_capitals(forms: Sequence[str], habits: Habits) -> list[candidates.Capital]:
    """Decide what each word's capitals mean. Neighbours and habits settle some unclear ones."""
    found = list(_by_position(forms))
    for index, form in enumerate(forms):
        if found[index] is not candidates.Capital.UNCLEAR:
            continue
        word = form.lower()
        if _in_listed_name(forms, index):
            found[index] = candidates.Capital.DELIBERATE
        elif word in habits.lower and word not in habits.capitalised:
            found[index] = candidates.Capital.ABSENT
        elif word in habits.capitalised and word not in habits.lower:
            found[index] = candidates.Capital.DELIBERATE
        if _leads_name(forms, found, index) or _ends_name(forms, index) or _speaks(forms, index):
            found[index] = candidates.Capital.DELIBERATE
    return found


def is_name_modifier(word: str) -> bool:
    """Tell whether a word stays an adjective inside a name, as in "Supreme Court"."""
    tag = candidates.likeliest(candidates.word_scores(word))
    return word in capitals().adjectives or (tag.startswith("AJ") and is_lemma(word, "ADJ"))


def _in_listed_name(forms: Sequence[str], index: int) -> bool:
    """As in "White House" and "New York"."""
    return any(
        first[:1].isupper()
        and second[:1].isupper()
        and (first.lower(), second.lower()) in capitals().pairs
        for first, second in pairwise(forms[max(index - 1, 0) : index + 2])
    )


def _leads_name(forms: Sequence[str], found: Sequence[candidates.Capital], index: int) -> bool:
    """As in "President Rao", "Bill Rao" and "Health Minister", but not "Violinist Rao"."""
    word, following = forms[index].lower(), "".join(forms[index + 1 : index + 2])
    if not following[:1].isupper() or candidates.is_function_word(word):
        return False
    if word in _TITLES:
        return found[index + 1] is candidates.Capital.DELIBERATE or not candidates.is_ordinary(
            following.lower()
        )
    if found[index + 1] is not candidates.Capital.DELIBERATE or candidates.is_function_word(
        following.lower()
    ):
        return False
    scores = candidates.word_scores(word)
    could_be_name = "NP0" in scores and is_known(word)
    return candidates.likeliest(scores) in {"NN1", "NP0"} and (
        could_be_name or candidates.is_ordinary(following.lower())
    )


def _ends_name(forms: Sequence[str], index: int) -> bool:
    """A noun after a name in a headline, as in "Donald Trump" and "Theresa May"."""
    previous, word = forms[index - 1].lower() if index else "", forms[index].lower()
    if (
        not previous.isalpha()
        or candidates.is_ordinary(previous)
        or previous in capitals().adjectives
    ):
        return False
    return word == "may" or candidates.likeliest(candidates.word_scores(word)) in {"NN1", "NP0"}


def _speaks(forms: Sequence[str], index: int) -> bool:
    """A singular noun with no article speaks only if it is a name: "Bush said"."""
    is_speaker = index + 1 < len(forms) and forms[index + 1] in _SPEECH_VERBS
    return (
        is_speaker and candidates.likeliest(candidates.word_scores(forms[index].lower())) == "NN1"
    )


def _by_position(forms: Sequence[str]) -> Iterator[candidates.Capital]:
    headline = _is_headline(forms)
    shouted = headline and not any(form != form.upper() and "'" not in form for form in forms)
    fresh = True
    for index, form in enumerate(forms):
        if not any(map(str.isupper, form)):
            yield candidates.Capital.ABSENT
        elif len(form) > 1 and not form.istitle():
            yield (
                candidates.Capital.UNCLEAR
                if _is_emphasis(forms, index, shouted)
                else candidates.Capital.DELIBERATE
            )
        else:
            yield candidates.Capital.UNCLEAR if fresh or headline else candidates.Capital.DELIBERATE
        is_label = index < 2 and len(form) == 1 and (form.islower() or form.isdigit())
        is_label = is_label and forms[index + 1 : index + 2] == [")"]
        is_word = any(map(str.isalpha, form)) or (form[:1].isdigit() and index > 0)
        fresh = form in _FRESH_STARTS or (fresh and (is_label or not is_word))


def _is_emphasis(forms: Sequence[str], index: int, shouted: bool) -> bool:
    """Whether a word in capitals is an ordinary one, and no acronym."""
    form = forms[index]
    if not form.isupper() or form in {"US", "WHO"} or not candidates.is_ordinary(form.lower()):
        return False
    beside_capitals = sum(len(f) > 1 and f.isupper() for f in forms[max(index - 1, 0) : index + 2])
    is_negation = form == "NOT" or "n't" in forms[index + 1 : index + 2]
    return shouted or len(form) > _LONGEST_ACRONYM or beside_capitals > 1 or is_negation


def _is_headline(forms: Sequence[str]) -> bool:
    """Whether every word that title case would capitalise has a capital."""
    initials = [
        form[0].isupper()
        for form in forms
        if form[:1].isalpha() and not (len(form) <= 4 and candidates.is_function_word(form.lower()))
    ]
    is_statement = forms[-1] == "." and any(map(str.islower, forms))
    return len(initials) >= _HEADLINE_WORDS and all(initials) and not is_statement
