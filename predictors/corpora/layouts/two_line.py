"""The form of the DLU paper's appendix D.1: a line of tokens, then a line of their labels."""

import re
from collections.abc import Sequence

_SPACE = re.compile(r"\s")


def format_reading(tokens: Sequence[str], labels: Sequence[int]) -> str:
    text = " ".join(tokens)
    if text.split() != list(tokens):  # or the labels would no longer line up
        text = " ".join(_SPACE.sub("_", token) or "_" for token in tokens)
    return f"Text {text}\nLabels {' '.join(map(str, labels))}\n"
