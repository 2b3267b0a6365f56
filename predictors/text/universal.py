"""From CLAWS5 tags to those of Universal Dependencies."""

from collections.abc import Sequence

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


def universal_tags(forms: Sequence[str], tags: Sequence[str]) -> list[str]:
    return [_UNIVERSAL[tag] for tag in tags]
