"""Give each word of a sentence its lemma and part of speech."""

from collections.abc import Sequence
from itertools import accumulate

from predictors.text import claws
from predictors.text.candidates import candidates
from predictors.text.forms import pieces
from predictors.text.lemmas import lemma
from predictors.text.universal import universal_tags


def tag_sentence(forms: Sequence[str]) -> list[tuple[str, str]]:
    """A (lemma, part of speech) for each form. A contraction takes those of its first part."""
    split = [pieces(form) for form in forms]
    words = [piece for parts in split for piece in parts]
    tags = claws.best_tags([candidates(word, index > 0) for index, word in enumerate(words)])
    universal = universal_tags(words, tags)
    heads = accumulate((len(parts) for parts in split[:-1]), initial=0)
    return [(lemma(words[i], tags[i], universal[i]), universal[i]) for i in heads]
