"""Dialogues: a turn is a paragraph, and its speaker's name is no word of the text."""

import re
from collections import Counter
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import Any

import regex

from predictors.text.analysis import analyse
from predictors.text.cleaning import PARAGRAPH_BREAK, clean_characters, normalise
from predictors.text.document import SPEAKER, Document, Token

# `Anna`, `Mr O’Neill`, `Shop assistant`, `Speaker 2`, `A`, perhaps with `(smiling)`.
_NAME = r"\p{L}[\w.'’-]{0,24}(?: [\w.'’-]{1,24}){0,2}"
_ASIDE = r"(?: ?\([^()\n]{1,40}\))?"
# As people write it: in a list, in Markdown's bold, or with a tab or a dash for the colon.
_WRITTEN = regex.compile(
    rf"\s*(?:\d{{1,3}}[.)]\h+|[-–•*]\h+)?\**(?P<name>{_NAME})(?P<aside>{_ASIDE})\**"
    r"(?:(?P<colon>\h?[:：])(?!//|\d)\**|\t| [-–—] )\s*(?P<speech>.*)"
)
_LABEL = regex.compile(rf"{_NAME}{_ASIDE}:(?= \S)")
# Markdown and PDF files run the lines of a paragraph together.
_RUN_ON = regex.compile(
    r"(?m)(?<!^\h*\d{1,3}[.)])"
    rf"(?<=[.!?…][\"”’)]?) (?=(\p{{Lu}}\w{{0,24}}(?: \w{{1,24}})?){_ASIDE}: )"
)
_DIRECTION = regex.compile(r"\s*(?:\(.*\)|\[.*\])\s*")
_FEWEST_TURNS = 3


def is_dialogue(text: str) -> bool:
    """Tell whether two or more people speak in turns that recur and fill most of the text."""
    turns = [each for each in _paragraphs(text) if _label(each)]
    speakers = Counter(map(_speaker, turns))
    recurring = sum(count for count in speakers.values() if count > 1)
    return (
        len(speakers) > 1
        and len(turns) >= _FEWEST_TURNS
        and recurring >= 0.6 * len(turns)
        and sum(map(len, turns)) >= 0.6 * len(" ".join(text.split()))
    )


def has_turns(text: str) -> bool:
    return any(map(_label, _paragraphs(text)))


def opens_with_turn(text: str) -> bool:
    """Tell a first turn from a headline with a colon, which ends no sentence and never recurs."""
    if not is_dialogue(text):
        return False
    first, *rest = _paragraphs(text)
    speaks_again = _speaker(first) in map(_speaker, rest)
    return bool(_label(first)) and (speaks_again or first.endswith((".", "!", "?")))


def with_turns_apart(text: str) -> str:
    """Set each turn as `Name: speech` after a blank line, so none looks like a wrapped line."""
    lines = [_WRITTEN.fullmatch(line) or line for line in _unjoined(text).splitlines()]
    names = Counter(each["name"].casefold() for each in lines if not isinstance(each, str))
    pieces, awaits_speech = [], False
    for each in lines:
        line = each if isinstance(each, str) else each[0]
        # Only a capital and a colon make a label of something that occurs once.
        if not isinstance(each, str) and (
            names[each["name"].casefold()] > 1
            or (each["colon"] and each["speech"] and each["name"][0].isupper())
        ):
            pieces.append(f"\n\n{each['name']}{each['aside']}: {each['speech']}")
            awaits_speech = not each["speech"]
        elif awaits_speech:
            pieces.append(line)
            awaits_speech = not line.strip()
        else:
            pieces.append(f"\n\n{line}\n" if _DIRECTION.fullmatch(line) else f"\n{line}")
    return "".join(pieces).strip()


def analyse_dialogue(raw: str, title: str = "") -> Document:
    """Analyse the speech alone, then put each label back as a sentence of its own."""
    turns = _paragraphs(raw)
    heading = [title] if title else []
    labels = [""] * len(heading) + [_label(turn) for turn in turns]
    speech = (text[len(label) :] for text, label in zip(heading + turns, labels, strict=True))
    said = analyse(PARAGRAPH_BREAK.join(speech))
    paragraphs, tokens, shift, labelled = said.text.split(PARAGRAPH_BREAK), [], 0, 0
    for number, group in groupby(said.tokens, attrgetter("paragraph")):
        own = list(group)
        if label := labels[number]:
            at, sentence = own[0].start + shift, own[0].sentence + labelled
            tokens += [
                Token(word[0], SPEAKER, "SYM", number, sentence, at + word.start(), at + word.end())
                for word in re.finditer(r"\S+", label)
            ]
            paragraphs[number] = f"{label} {paragraphs[number]}"
            shift, labelled = shift + len(label) + 1, labelled + 1
        tokens += [
            replace(t, sentence=t.sentence + labelled, start=t.start + shift, end=t.end + shift)
            for t in own
        ]
    return Document(PARAGRAPH_BREAK.join(paragraphs), tuple(tokens))


def _paragraphs(text: str) -> list[str]:
    return normalise(with_turns_apart(text)).split(PARAGRAPH_BREAK)


def _unjoined(text: str) -> str:
    def split(match: Any) -> str:
        return "\n" if counts[match[1]] > 1 else " "

    text = clean_characters(text.replace("\r\n", "\n").replace("\r", "\n"))
    starts = (match["name"] for line in text.splitlines() if (match := _WRITTEN.fullmatch(line)))
    counts = Counter([*starts, *_RUN_ON.findall(text)])
    return str(_RUN_ON.sub(split, text))


def _label(paragraph: str) -> str:
    match = _LABEL.match(paragraph)
    return str(match[0]) if match else ""


def _speaker(paragraph: str) -> str:
    return re.split("[(:]", _label(paragraph))[0].strip().casefold()
