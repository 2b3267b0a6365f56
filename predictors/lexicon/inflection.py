"""Undo English inflection, keeping only what WordNet has as a word."""

from predictors.lexicon import wordnet

_ENDINGS = {
    "NOUN": (("s", ""), ("ies", "y"), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch"),
             ("shes", "sh"), ("oes", "o"), ("men", "man")),
    "VERB": (("s", ""), ("ies", "y"), ("es", ""), ("ied", "y"), ("ed", "e"), ("ed", ""),
             ("ing", "e"), ("ing", "")),
    "ADJ": (("er", "e"), ("er", ""), ("ier", "y"), ("est", "e"), ("est", ""), ("iest", "y")),
    "ADV": (),
}  # fmt: skip


def is_lemma(word: str, pos: str) -> bool:
    return pos in wordnet.usage().get(word, ())


def uses(lemma: str, pos: str) -> int:
    return wordnet.usage()[lemma][pos].uses if is_lemma(lemma, pos) else 0


def base_forms(word: str, pos: str) -> list[str]:
    """The other lemmas that a lower-case word could be an inflection of, likeliest first."""
    irregular = wordnet.irregular_forms(pos).get(word, ())
    stems = irregular or [
        word.removesuffix(ending) + replacement
        for ending, replacement in _ENDINGS[pos]
        if word.endswith(ending) and not word.endswith("ss")
    ]
    found = [stem for stem in stems if stem != word and is_lemma(stem, pos)]
    return sorted(found, key=lambda stem: -uses(stem, pos))
