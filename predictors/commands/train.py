"""Train a look-up model on a DLU file and save it as a folder."""

import argparse
import sys
from pathlib import Path

from predictors.commands import training_options
from predictors.corpora.dlu import read_records
from predictors.evaluation.report import format_table
from predictors.lookup import KINDS, train_model
from predictors.lookup.folders import check_destination
from predictors.lookup.training import check_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", choices=KINDS, help=", ".join(KINDS))
    parser.add_argument("--train", metavar="FILE", type=Path, required=True, help="to learn from")
    parser.add_argument("--dev", metavar="FILE", type=Path, help="to measure on; never fitted to")
    parser.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="new, empty or an earlier model"
    )
    training_options.add_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    options = training_options.read(arguments)
    check_options(arguments.name, **options)
    check_destination(arguments.out)
    train = list(read_records(arguments.train))
    dev = list(read_records(arguments.dev)) if arguments.dev else []
    model = train_model(arguments.name, train, dev, progress=_report, **options)
    model.save(arguments.out)
    _report(f"Saved the model in {arguments.out}")
    if dev:
        print(format_table(model.metadata["metrics"]["dev"], model.threshold))


def _report(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
