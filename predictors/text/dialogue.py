"""Dialogues: a turn is a paragraph, and its speaker's name is no word of the text."""

import re
from collections import Counter
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

import regex

from predictors.text.analysis import analyse
from predictors.text.cleaning import PARAGRAPH_BREAK, normalise
from predictors.text.document import SPEAKER, Document, Token

# `Anna:`, `Mr O’Neill:`, `Shop assistant:`, `Speaker 2:`, `A:`
_LABEL = regex.compile(
    r"\s*(\p{Lu}[\w.'’-]{0,24}(?:\h[\w.'’-]{1,24}){0,2}\h?:)(?:\h+|(?=\p{Lu}))\S"
)
_FEWEST_TURNS = 3


def is_dialogue(text: str) -> bool:
    """Two or more people speak, they come back, and their turns are most of the text."""
    labels, spoken = Counter[str](), 0
    for paragraph in re.split(r"\n\s*\n", with_turns_apart(text)):
        if label := _label(paragraph):
            labels[label.casefold()] += 1
            spoken += len(paragraph)
    recurring = sum(count for count in labels.values() if count > 1)
    return (
        len(labels) > 1
        and labels.total() >= _FEWEST_TURNS
        and recurring >= 0.6 * labels.total()
        and spoken >= 0.6 * len(text.strip())
    )


def opens_with_turn(text: str) -> bool:
    """A headline may have a colon too, but what stands before it does not speak again."""
    first, *rest = (_label(line).casefold() for line in text.strip().splitlines() or [""])
    return bool(first) and first in rest and is_dialogue(text)


def with_turns_apart(text: str) -> str:
    """With a blank line before each turn, so that no turn is taken for a wrapped line."""
    return "\n".join(f"\n{line}" if _label(line) else line for line in text.splitlines())


def analyse_dialogue(raw: str, title: str = "") -> Document:
    """What is said is analysed alone. Each label is then put back as a sentence of its own."""
    turns = normalise(with_turns_apart(raw)).split(PARAGRAPH_BREAK)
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


def _label(line: str) -> str:
    match = _LABEL.match(line)
    return str(match[1]) if match else ""
