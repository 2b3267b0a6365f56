"""The form of the DLU paper's appendix D.1: a line of tokens, then a line of their labels."""

import re
import reprlib
from collections.abc import Iterable, Iterator, Sequence

from predictors.corpora.layouts.rows import Row, problem

_SPACE = re.compile(r"\s")
_KEYWORD = re.compile(r"\s*(text|labels):?(?:\s+|$)", re.IGNORECASE)
# Another tokeniser may keep a no-break space inside a token.
_TOKEN = re.compile(r"[^ \t]+")
_LABELS = {"0": 0, "1": 1, "-100": -100, "−100": -100}
_ELLIPSES = ("...", "…")
_ADVICE = "Each reading is a line that starts with Text, then one that starts with Labels."


def format_reading(tokens: Sequence[str], labels: Sequence[int]) -> str:
    text = " ".join(tokens)
    if text.split() != list(tokens):  # or the labels would no longer line up
        text = " ".join(_SPACE.sub("_", token) or "_" for token in tokens)
    return f"Text {text}\nLabels {' '.join(map(str, labels))}\n"


def has_keyword(line: str) -> bool:
    return bool(_KEYWORD.match(line))


def two_line_rows(lines: Iterable[tuple[str, str]]) -> Iterator[Row]:
    """`lines` has the place and the text of each line that is not blank."""
    remaining = iter(lines)
    for place, line in remaining:
        text = _after("Text", place, line)
        if (second := next(remaining, None)) is None:
            raise problem(place, f"the file ends before this text's labels. {_ADVICE}")
        labels = _after("Labels", *second).split()
        tokens = text.split() if len(text.split()) == len(labels) else _TOKEN.findall(text)
        if tokens and labels and tokens[-1] in _ELLIPSES and labels[-1] in _ELLIPSES:
            tokens, labels = tokens[:-1], labels[:-1]  # an excerpt, as the paper prints one
        yield Row(second[0], {"tokens": tokens, "labels": [_LABELS.get(x, x) for x in labels]})


def _after(keyword: str, place: str, line: str) -> str:
    found = _KEYWORD.match(line)
    if not found or found[1].lower() != keyword.lower():
        raise problem(place, f"expected {keyword}, but found {reprlib.repr(line)}. {_ADVICE}")
    return line[found.end() :]
