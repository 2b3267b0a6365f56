"""Train a look-up model on a DLU file and save it as a folder."""

import argparse
import sys
from pathlib import Path

from predictors.corpora.dlu import read_records
from predictors.errors import InputError
from predictors.evaluation.report import format_table
from predictors.lookup import KINDS, train_model
from predictors.lookup.contextual import DEFAULT_ENCODER
from predictors.lookup.folders import check_destination


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", choices=KINDS, help=", ".join(KINDS))
    parser.add_argument("--train", metavar="FILE", type=Path, required=True, help="to learn from")
    parser.add_argument("--dev", metavar="FILE", type=Path, help="to measure on; never fitted to")
    parser.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="new, empty or an earlier model"
    )
    parser.add_argument(
        "--encoder", help=f"for contextual: a Hugging Face name or a folder ({DEFAULT_ENCODER})"
    )


def run(arguments: argparse.Namespace) -> None:
    if arguments.encoder and arguments.name != "contextual":
        raise InputError(f"{arguments.name} has no encoder. Drop --encoder, or train contextual.")
    check_destination(arguments.out)
    train = list(read_records(arguments.train))
    dev = list(read_records(arguments.dev)) if arguments.dev else []
    model = train_model(arguments.name, train, dev, encoder=arguments.encoder, progress=_report)
    model.save(arguments.out)
    _report(f"Saved the model in {arguments.out}")
    if dev:
        print(format_table(model.metadata["metrics"]["dev"], model.threshold))


def _report(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
