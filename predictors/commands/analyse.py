"""Print each token of a text file as a line of JSON, with its lemma and part of speech."""

import argparse
import json
from pathlib import Path

from predictors.errors import InputError
from predictors.text import analyse, read_text

FIELDS = ("text", "lemma", "pos", "content", "paragraph", "sentence", "start", "end")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="plain text in UTF-8")


def run(arguments: argparse.Namespace) -> None:
    document = analyse(read_text(arguments.file))
    if not document.tokens:
        raise InputError(f"{arguments.file} is empty. Give a file with some English text in it.")
    for token in document.tokens:
        # JSON's escapes keep the output ASCII, so it is the same under every locale.
        print(json.dumps({field: getattr(token, field) for field in FIELDS}))
