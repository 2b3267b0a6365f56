"""The arguments that `predict`, `evaluate` and `compare` share."""

import argparse
from pathlib import Path

from predictors.commands.reading_files import read_part
from predictors.corpora.dlu import Record
from predictors.lookup import LookupModel, load_model

MODEL_HELP = "a model folder, default or frequency"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    add_readings(parser)


def add_readings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="readings; of a bundle, dev")
    parser.add_argument(
        "--history",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="more earlier readings by the same learners; may be repeated",
    )


def read(arguments: argparse.Namespace) -> tuple[LookupModel, list[Record], list[Record]]:
    """The model, the records and the history."""
    records, history = read_readings(arguments)
    return load_model(arguments.model), records, history


def read_readings(arguments: argparse.Namespace) -> tuple[list[Record], list[Record]]:
    records = read_part(arguments.file, "dev")
    return records, [record for path in arguments.history for record in read_part(path, "train")]
