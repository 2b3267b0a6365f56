"""Fit a model of word complexity, helpful contexts or word senses, and save it as a folder."""

import argparse
from dataclasses import asdict
from pathlib import Path

from predictors.commands.fit_data import FITTING
from predictors.commands.training_options import add_settings
from predictors.errors import InputError
from predictors.learning.folders import check_destination
from predictors.learning.progress import print_progress
from predictors.learning.settings import parse_assignments

_KINDS = "; ".join(f"{name}: {', '.join(task.kinds)}" for name, (task, _) in FITTING.items())


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", metavar="TASK", choices=FITTING, help=", ".join(FITTING))
    parser.add_argument("kind", metavar="KIND", help=_KINDS)
    parser.add_argument(
        "--data",
        metavar="PATH",
        type=Path,
        required=True,
        help="CompLex's folder; a table of word, passage and rating; or sense-tagged XML",
    )
    parser.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="new, empty or an earlier model"
    )
    parser.add_argument("--encoder", metavar="NAME", help="a Hugging Face name or a folder")
    add_settings(parser)
    parser.add_argument("--cwi", metavar="DIR", type=Path, help="complexity: add CWI 2018's data")
    parser.add_argument("--gold", metavar="FILE", type=Path, help="senses: the right sense keys")
    parser.add_argument("--ids", metavar="PREFIX", help="senses: only the ids that start so")


def run(arguments: argparse.Namespace) -> None:
    task, fit = FITTING[arguments.task]
    for option, owner in {"cwi": "complexity", "gold": "senses", "ids": "senses"}.items():
        if getattr(arguments, option) and task.name != owner:
            raise InputError(f"--{option} is for {owner} alone.")
    changes = parse_assignments(arguments.set)
    if encoder := arguments.encoder:
        # A frozen encoder is found again by this name, from any working folder.
        changes["encoder"] = str(Path(encoder).resolve()) if Path(encoder).is_dir() else encoder
    settings = task.settings(arguments.kind, changes)
    check_destination(arguments.out, task.name)
    train = task.kinds[arguments.kind].train
    model, about = fit(arguments, lambda examples: train(examples, settings, print_progress))
    task.save(arguments.kind, model, arguments.out, {"settings": asdict(settings), **about})
    for name, value in about.items():
        print(f"{name}: {value}")
    print_progress(f"Saved the model in {arguments.out}")
