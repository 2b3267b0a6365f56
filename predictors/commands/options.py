"""Options and input files that several commands share."""

import argparse
import sys
from pathlib import Path
from typing import Any

from predictors.corpora import Record, is_bundle, read_records
from predictors.ml.settings import parse_assignments


def add_training_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoder", metavar="NAME", help="the pretrained model: a Hugging Face name or a folder"
    )
    parser.add_argument(
        "--norms", metavar="DIR", type=Path, help="for ensemble: the folder of Brysbaert's ratings"
    )
    parser.add_argument(
        "--init-from", metavar="DIR", type=Path, help="start from this trained model's weights"
    )
    add_settings(parser)


def add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="change one of the model's settings; may be repeated",
    )


def read_training_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return the training options as keyword arguments of `train_model`."""
    return {
        "encoder": arguments.encoder,
        "norms": arguments.norms,
        "init_from": arguments.init_from,
        "settings": parse_assignments(arguments.set),
    }


def read_part(path: Path, split: str) -> list[Record]:
    """Read all of a file, or only `split` if the path is a bundle."""
    records = list(read_records(path, splits=[split]))
    if is_bundle(path):
        print(f"Took the {split} split of {path}: {len(records):,} readings", file=sys.stderr)
    return records
