"""From CLAWS5 tags to those of Universal Dependencies, which draws some lines elsewhere."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from predictors.text.candidates import likeliest, word_scores
from predictors.text.tokeniser import is_opaque, words
from predictors.wordnet import base_forms, capitals, is_lemma, uses

_TAGS = {
    "ADJ": "AJ0 AJC AJS ORD",
    "ADP": "PRP PRF AVP",
    "ADV": "AV0 AVQ",
    "AUX": "VBB VBD VBG VBI VBN VBZ VDB VDD VDG VDI VDN VDZ VHB VHD VHG VHI VHN VHZ VM0",
    "CCONJ": "CJC",
    "DET": "AT0 DT0",
    "INTJ": "ITJ",
    "NOUN": "NN0 NN1 NN2 ZZ0",
    "NUM": "CRD",
    "PART": "POS TO0 XX0",
    "PRON": "DPS DTQ EX0 PNI PNP PNQ PNX",
    "PROPN": "NP0",
    "PUNCT": "PUL PUN PUQ PUR",
    "SCONJ": "CJS CJT",
    "VERB": "VVB VVD VVG VVI VVN VVZ",
}
_UNIVERSAL = {tag: pos for pos, tags in _TAGS.items() for tag in tags.split()}

_NOMINAL = ("NN", "NP", "AJ", "CRD", "ORD")
_QUANTITY_ADJECTIVES = words(
    "many several few fewer fewest former latter same own least such little"
)
_DEMONSTRATIVES = words("this that these those")
_VERBAL_PREPOSITIONS = words("including excluding regarding concerning following according given")
_APPROXIMATORS = words("about over around under almost")
_ADVERBS = words("when where whenever wherever instead back away ahead regardless rather")
_LOOKAHEAD = 5


@dataclass(frozen=True, slots=True)
class _Place:
    """A word in its tagged sentence."""

    words: Sequence[str]
    tags: Sequence[str]
    index: int

    def word(self, offset: int = 0) -> str:
        return self._at(self.words, offset)

    def tag(self, offset: int = 0) -> str:
        return self._at(self.tags, offset)

    def tags_after(self) -> list[str]:
        """The next few tags, without the adverbs and quotes that can split a verb group."""
        following = self.tags[self.index + 1 : self.index + 1 + _LOOKAHEAD]
        return [tag for tag in following if tag not in {"AV0", "PUQ", "ORD"}] or [""]

    def _at(self, items: Sequence[str], offset: int) -> str:
        return items[self.index + offset] if 0 <= self.index + offset < len(items) else ""


def universal_tags(forms: Sequence[str], tags: Sequence[str]) -> list[str]:
    lowered = [form.lower() for form in forms]
    return [_universal(_Place(lowered, tags, index)) for index in range(len(forms))]


def _universal(place: _Place) -> str:
    tag = place.tag()
    if tag == "NP0":
        return "X" if is_opaque(place.word()) else "PROPN"
    rule = _WORD_RULES.get(place.word()) or _TAG_RULES.get(tag) or _TAG_RULES.get(tag[:2])
    return (rule and rule(place)) or _UNIVERSAL[tag]


def _be(place: _Place) -> str | None:
    """Existential "there is" is a main verb."""
    offset = -1
    while offset > -_LOOKAHEAD and place.tag(offset).startswith(("VM", "VH", "XX", "AV0", "TO")):
        offset -= 1
    return "VERB" if "EX0" in (place.tag(offset), place.tag(1)) else None


def _have(place: _Place) -> str | None:
    following = [tag for tag in place.tags_after() if tag not in {"XX0", "DT0"}] or [""]
    if following[0] == "PNP" or _opens_question(place):
        return None if any(map(_is_past_form, following)) else "VERB"
    is_contracted = place.word().startswith("'")
    return None if is_contracted or _is_past_form(following[0]) else "VERB"


def _do(place: _Place) -> str | None:
    if place.tag() in {"VDG", "VDN", "VDI"}:
        return "VERB"
    following = place.tags_after()[0]
    supports_verb = following == "XX0" or (following[:1] == "V" and following[2] in "IB")
    is_inverted = _opens_question(place) or (following == "PNP" and place.word(1) != "it")
    return None if supports_verb or is_inverted else "VERB"


def _is_past_form(tag: str) -> bool:
    return tag[:1] == "V" and tag[2] in "ND"


def _opens_question(place: _Place) -> bool:
    return place.tag(-1) in {"", "PUQ", "AVQ", "DTQ"} and "?" in place.words[-2:]


def _determiner(place: _Place) -> str | None:
    if place.word() in _QUANTITY_ADJECTIVES:
        return "ADJ"
    if place.word() in _DEMONSTRATIVES and not place.tag(1).startswith(_NOMINAL):
        return "PRON"
    return "NOUN" if place.word() == "half" and place.tag(1) != "AT0" else None


def _preposition(place: _Place) -> str | None:
    word = place.word()
    if word in _VERBAL_PREPOSITIONS:
        return "VERB"
    if word in _APPROXIMATORS and (place.tag(1) == "CRD" or place.word(1) in {"half", "$", "£"}):
        return "ADV"
    if word in {"due", "prior", "such", "aged", "worth", "next", "subject"}:
        return "ADJ"
    return "SCONJ" if place.tag(1)[:1] == "V" and place.tag(1)[2] == "G" else None


def _particle(place: _Place) -> str | None:
    after_verb = any(place.tag(offset).startswith("VV") for offset in (-1, -2, -3))
    return "ADV" if place.tag(-1).startswith("VB") or not after_verb else None


def _adjective(place: _Place) -> str | None:
    word = place.word()
    if word in capitals().adjectives and is_lemma(word, "NOUN"):
        describes = place.tag(1).startswith((*_NOMINAL, "CJC")) or place.word(1) in {"-", ","}
        return None if describes or place.tag(-1).startswith(("VB", "AV0")) else "PROPN"
    # A participle is a verb, unless it is mostly used as an adjective.
    if not word.endswith(("ed", "ing")) or not base_forms(word, "VERB"):
        return None
    return None if is_lemma(word, "ADJ") and likeliest(word_scores(word)) == "AJ0" else "VERB"


def _gerund(place: _Place) -> str | None:
    """In "Exporting is hard" the word belongs to its verb; "building" has a life of its own."""
    word = place.word()
    if not word.endswith("ing") or uses(word, "NOUN") or not base_forms(word, "VERB"):
        return None
    in_phrase = place.tag(-1).startswith(("AT0", "AJ", "DPS", "NN")) or place.tag(1)[:2] == "NN"
    return None if in_phrase and is_lemma(word, "NOUN") else "VERB"


def _ordinal(place: _Place) -> str | None:
    return "ADV" if place.tag(1)[:1] == "V" and place.tag(-1) not in {"AT0", "DPS"} else None


def _mark(place: _Place) -> str | None:
    is_symbol = any(
        mark in "%/#@§" or unicodedata.category(mark)[0] == "S" for mark in place.word()
    )
    return "SYM" if is_symbol else None


def _as(place: _Place) -> str:
    if place.tag(1) in {"AJ0", "AV0", "DT0"} and "as" in (place.word(2), place.word(3)):
        return "ADV"
    if place.word(1) == "well":
        return "ADV"
    return _conjunction(place) if place.tag() == "CJS" else "ADP"


def _conjunction(place: _Place) -> str:
    """Without a clause after it, a word such as "than" is a preposition."""
    has_clause = any(tag.startswith("V") for tag in place.tags_after())
    return "SCONJ" if has_clause and place.word(1) != "of" else "ADP"


def _that(place: _Place) -> str | None:
    return "PRON" if place.tags_after()[0].startswith("V") else None


def _degree(place: _Place) -> str | None:
    """In "more money" and "most of it", the word is an adjective."""
    is_quantity = place.tag() == "DT0" or place.tag(1).startswith(("NN", "PRF"))
    return "ADJ" if is_quantity else None


def _one(place: _Place) -> str | None:
    return "NOUN" if place.tag(-1)[:2] == "AJ" and not place.tag(1).startswith(_NOMINAL) else None


def _paired(place: _Place) -> str | None:
    return "CCONJ" if place.tag() == "AV0" else None


_Rule = Callable[[_Place], str | None]
_TAG_RULES: dict[str, _Rule] = {
    "VB": _be, "VH": _have, "VD": _do, "DT0": _determiner, "PRP": _preposition, "AVP": _particle,
    "AJ0": _adjective, "ORD": _ordinal, "PUN": _mark, "CJT": _that, "NN1": _gerund,
}  # fmt: skip
_WORD_RULES: dict[str, _Rule] = {
    "as": _as,
    "one": _one,
    **dict.fromkeys(("than", "because", "since", "until"), _conjunction),
    **dict.fromkeys(("more", "most", "less", "much", "enough"), _degree),
    "%": lambda place: "SYM",
    "so": lambda place: "SCONJ" if place.word(1) == "that" else "ADV",
    **dict.fromkeys(("both", "either", "neither"), _paired),
    **dict.fromkeys(_ADVERBS, lambda place: "ADV" if place.tag()[0] in "CPA" else None),
}
