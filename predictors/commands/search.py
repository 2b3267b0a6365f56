"""Search for the settings with the best dev AUC, and keep the best model. It resumes."""

import argparse
import sys
from functools import partial
from pathlib import Path

from predictors.commands import training_options
from predictors.commands.reading_files import read_part
from predictors.errors import InputError
from predictors.evaluation.recipes import Recipe
from predictors.evaluation.report import percent
from predictors.evaluation.search import BEST, TRIALS, best_trial, format_settings, search
from predictors.evaluation.spaces import PAPER_BATCHES, make_space
from predictors.evaluation.subsets import require_both_classes
from predictors.evaluation.toml_tables import read_toml
from predictors.lookup import KINDS

_SPACES = f"{', '.join(PAPER_BATCHES)} or a TOML file of ranges"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", choices=KINDS, help=", ".join(KINDS))
    parser.add_argument("--train", metavar="FILE", type=Path, required=True, help="to learn from")
    parser.add_argument("--dev", metavar="FILE", type=Path, required=True, help="to choose on")
    parser.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="new, empty or this search's"
    )
    parser.add_argument("--space", default="dlu", help=f"{_SPACES} (default: dlu)")
    parser.add_argument(
        "--trials", metavar="N", type=int, default=TRIALS, help=f"in all (default: {TRIALS})"
    )
    training_options.add_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.trials < 1:
        raise InputError("--trials must be 1 or more.")
    recipe, given = Recipe(arguments.name, **training_options.read(arguments)), arguments.space
    if given not in PAPER_BATCHES and not Path(given).is_file():
        raise InputError(f"There is no space called {given!r}. Give {_SPACES}.")
    space = make_space(given if given in PAPER_BATCHES else read_toml(Path(given)), recipe)
    train, dev = read_part(arguments.train, "train"), read_part(arguments.dev, "dev")
    require_both_classes(dev, arguments.dev)
    progress = partial(print, file=sys.stderr, flush=True)
    trials = search(recipe, space, train, dev, arguments.out, arguments.trials, progress)
    print("trial  dev AUC  settings")
    for number, trial in enumerate(trials, start=1):
        print(f"{number:>5}{percent(trial.auc):>9}  {format_settings(trial.settings)}")
    best = trials.index(best_trial(trials)) + 1
    print(f"\nTrial {best} is the best. Its model is in {arguments.out / BEST}")
