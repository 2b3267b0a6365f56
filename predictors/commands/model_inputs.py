"""The arguments that `predict`, `evaluate` and `compare` share."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from predictors.commands.reading_files import read_part
from predictors.corpora.dlu import Record
from predictors.lookup import LookupModel, load_model
from predictors.lookup.provenance import Partition, partition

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


def unseen_by(models: Mapping[str, LookupModel], records: Sequence[Record]) -> Partition:
    """Set aside the readings that any of the named models was fitted on, and say so."""
    for name, model in models.items():
        if not model.fitted_on.is_complete:
            print(
                f"Warning: {name} has no full record of what it was fitted on, so none of that can "
                "be left out. Train it again to make one.",
                file=sys.stderr,
            )
    parts = partition(records, *(model.fitted_on for model in models.values()))
    if parts.fitted and parts.unseen:
        print(
            f"Left out {len(parts.fitted):,} of {len(records):,} readings, which "
            f"{' or '.join(models)} was fitted on.",
            file=sys.stderr,
        )
    return parts
