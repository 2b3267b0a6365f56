"""Print a line of JSON for each text, with its difficulty and a rough CEFR vocabulary level."""

import argparse
import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from predictors.complexity import COMPLEXITY
from predictors.complexity.grading import cefr_level, difficulty, word_scores
from predictors.complexity.interface import ComplexityModel
from predictors.errors import InputError
from predictors.lexicon.english import is_mostly_english
from predictors.text import analyse, read_text

MOST_MEGABYTES = 5

_MARKUP = re.compile(r"\s*(\{\\rtf|<[!?]|<(html|body|article|div|h1|p)\b)", re.IGNORECASE)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="plain text in UTF-8")
    parser.add_argument("--model", metavar="NAME_OR_DIR", default="default", help="of complexity")
    parser.add_argument("--words", action="store_true", help="add each word's complexity")


def run(arguments: argparse.Namespace) -> None:
    model, problems = COMPLEXITY.load(arguments.model), []
    for path in arguments.files:
        try:
            print(json.dumps(_graded(model, path, arguments.words)))
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError("\n".join(problems))


def _graded(model: ComplexityModel, path: Path, with_words: bool) -> dict[str, Any]:
    if path.is_file() and path.stat().st_size > MOST_MEGABYTES * 10**6:
        raise InputError(f"{path} holds over {MOST_MEGABYTES} MB. Grade a part of it.")
    if _MARKUP.match(text := read_text(path)):
        raise InputError(f"{path} is RTF, HTML or XML. Save it as plain text.")
    document = analyse(text)
    scores = word_scores(model, document)
    if (found := difficulty(document, scores)) is None:
        raise InputError(f"{path} has no English words to grade.")
    if not is_mostly_english(document):
        raise InputError(f"{path} does not look like English, so a level would mean nothing.")
    line: dict[str, Any] = {"file": str(path), "difficulty": found, "cefr": cefr_level(found)}
    if with_words:
        scored = zip(document.tokens, scores.round(3).tolist(), strict=True)
        line["words"] = [[token.text, score] for token, score in scored if not np.isnan(score)]
    return line
