"""Missing-word questions in Moodle's GIFT format."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

_SPECIAL = re.compile(r"[\\~=#{}:]")
_LINE_BREAK = re.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_LONGEST_TITLE = 80


class Question(NamedTuple):
    """`before` and `after` hold their own spaces next to the gap."""

    before: str
    answer: str
    after: str
    distractors: Sequence[str]


def write_gift(title: str, questions: Sequence[Question]) -> str:
    """Write one question a line, named by the title and a number that sorts in order."""
    name = " ".join(title.split())[:_LONGEST_TITLE]
    digits = len(str(len(questions)))
    return "\n".join(
        _line(f"{name} {number:0{digits}}".strip(), question)
        for number, question in enumerate(questions, start=1)
    )


def _line(name: str, question: Question) -> str:
    answer = _choice(question.answer)
    wrong = set(map(_choice, question.distractors)) - {answer, ""}
    if not answer or not wrong:
        raise ValueError(f"“{name}” needs an answer and at least one other choice")
    # In alphabetical order, so that the answer's place tells nothing where shuffling is off.
    choices = sorted({answer, *wrong}, key=lambda choice: (choice.casefold(), choice))
    gap = " ".join(("=" if choice == answer else "~") + choice for choice in choices)
    # Moodle draws no blank for a gap that ends the question.
    after = _escaped(question.after).rstrip() or "&nbsp;"
    return f"::{_escaped(name)}::[html]{_escaped(question.before)}{{{gap}}}{after}\n"


def _choice(text: str) -> str:
    choice = _escaped(text.strip()).strip()
    # No backslash hides a leading weight (%50%) or format ([plain]), but a format before it does.
    return f"[html]{choice}" if choice.startswith(("%", "[")) else choice


def _escaped(text: str) -> str:
    """Escaping for HTML also hides `->`, and the `&&058;` that Moodle's parser uses inside."""
    markup = _LINE_BREAK.sub("<br>", html.escape(_CONTROL.sub("", text), quote=False))
    return _SPECIAL.sub(r"\\\g<0>", markup)
