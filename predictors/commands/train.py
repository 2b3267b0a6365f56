"""Train a look-up model on a DLU file or a bundle, and save it as a folder."""

import argparse
from pathlib import Path

from predictors.commands import training_options
from predictors.commands.reading_files import read_part
from predictors.errors import InputError
from predictors.evaluation.report import chosen_threshold, format_counts, format_table
from predictors.evaluation.subsets import require_both_classes
from predictors.learning.folders import check_destination
from predictors.learning.progress import is_main_process, print_progress
from predictors.lookup import KINDS, train_model
from predictors.lookup.neural import clear_checkpoints
from predictors.lookup.training import check_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", choices=KINDS, help=", ".join(KINDS))
    parser.add_argument("--train", metavar="FILE", type=Path, required=True, help="to learn from")
    parser.add_argument("--dev", metavar="FILE", type=Path, help="to measure on; never fitted to")
    parser.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="new, empty or an earlier model"
    )
    parser.add_argument(
        "--checkpoints",
        metavar="DIR",
        type=Path,
        help="where fine-tuning keeps its progress, to resume from (default: OUT.checkpoints)",
    )
    training_options.add_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    options = training_options.read(arguments)
    check_options(arguments.name, **options)
    check_destination(arguments.out)
    checkpoints = _checkpoints(arguments.out.resolve(), arguments.checkpoints)
    train = read_part(arguments.train, "train")
    dev = read_part(arguments.dev, "dev") if arguments.dev else []
    if dev:
        require_both_classes(dev, arguments.dev)
    model = train_model(
        arguments.name, train, dev, checkpoints=checkpoints, progress=print_progress, **options
    )
    if not is_main_process():
        return
    model.save(arguments.out)
    print_progress(f"Saved the model in {arguments.out}")
    if not arguments.checkpoints:  # other runs may be using a folder that was named
        clear_checkpoints(checkpoints)
    if measured := model.metadata["metrics"].get("dev"):
        print(format_table(measured, chosen_threshold(model)))
    if counts := model.report():
        print(f"In scoring: {format_counts(counts)}.")


def _checkpoints(out: Path, chosen: Path | None) -> Path:
    if chosen and chosen.resolve().is_relative_to(out):
        raise InputError("The model replaces all of --out. Put --checkpoints outside it.")
    return chosen or Path(f"{out}.checkpoints")
