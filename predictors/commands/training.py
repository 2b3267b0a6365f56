"""The commands that train a model: `train`, `search` and `fit`."""

import argparse
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from predictors.commands import options
from predictors.commands import options as training_options
from predictors.commands.options import add_settings, read_part
from predictors.complexity import COMPLEXITY
from predictors.complexity import interface as complexity_data
from predictors.contexts import CONTEXTS
from predictors.contexts.interface import rated, safe_threshold
from predictors.corpora.passages import read_passages
from predictors.corpora.senseval import read_gold, read_instances
from predictors.corpora.tabs import data_folder
from predictors.errors import InputError
from predictors.evaluation import Recipe, best_trial, format_settings, percent, search_settings
from predictors.evaluation.recipes import PAPER_BATCHES, make_space
from predictors.evaluation.report import chosen_threshold, format_counts, format_table
from predictors.evaluation.search import BEST, TRIALS
from predictors.evaluation.subsets import require_both_classes
from predictors.lookup import KINDS, check_options, train_model
from predictors.ml import Task
from predictors.ml.folders import check_destination, clear_checkpoints
from predictors.ml.metrics import Ranking
from predictors.ml.settings import parse_assignments, read_toml
from predictors.ml.training import folds_by, is_main_process, print_progress
from predictors.senses import SENSES
from predictors.senses.interface import answered, asked

_SPACES = f"{', '.join(PAPER_BATCHES)} or a TOML file of ranges"
Trainer = Callable[[Sequence[Any]], Any]
Fitted = tuple[Any, dict[str, Any]]
_FOLDS = 5


def add_train_arguments(parser: argparse.ArgumentParser) -> None:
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
    training_options.add_training_options(parser)


def run_train(arguments: argparse.Namespace) -> None:
    """Train a look-up model on a DLU file or a bundle, and save it as a folder."""
    options = training_options.read_training_options(arguments)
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


def add_search_arguments(parser: argparse.ArgumentParser) -> None:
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
    options.add_training_options(parser)


def run_search(arguments: argparse.Namespace) -> None:
    """Search for the settings with the best dev AUC, and keep the best model. It resumes."""
    if arguments.trials < 1:
        raise InputError("--trials must be 1 or more.")
    recipe, given = (
        Recipe(arguments.name, **options.read_training_options(arguments)),
        arguments.space,
    )
    if given not in PAPER_BATCHES and not Path(given).is_file():
        raise InputError(f"There is no space called {given!r}. Give {_SPACES}.")
    space = make_space(given if given in PAPER_BATCHES else read_toml(Path(given)), recipe)
    train, dev = read_part(arguments.train, "train"), read_part(arguments.dev, "dev")
    require_both_classes(dev, arguments.dev)
    trials = search_settings(
        recipe, space, train, dev, arguments.out, arguments.trials, print_progress
    )
    print("trial  dev AUC  settings")
    for number, trial in enumerate(trials, start=1):
        print(f"{number:>5}{percent(trial.auc):>9}  {format_settings(trial.settings)}")
    best = trials.index(best_trial(trials)) + 1
    print(f"\nTrial {best} is the best. Its model is in {arguments.out / BEST}")


def _complexity(arguments: Namespace, train: Trainer) -> Fitted:
    lines = complexity_data.training_lines(data_folder(arguments.data, "complex"))
    extra = complexity_data.cwi_examples(arguments.cwi) if arguments.cwi else []
    # The texts that it will score belong to none of CompLex's genres.
    examples = complexity_data.rated(line._replace(genre="") for line in lines)
    if extra:
        examples += complexity_data.rescaled(extra, onto=examples)
    return train(examples), {"examples": len(examples)}


def _contexts(arguments: Namespace, train: Trainer) -> Fitted:
    """The threshold must suit words that the model has not met, so it comes from folds."""
    passages = read_passages(data_folder(arguments.data, "context-informativeness"))
    folds = folds_by([passage.word for passage in passages], _FOLDS, "different words")
    examples, predictions = rated(passages), np.empty(len(passages))
    for fold in range(_FOLDS):
        model = train([examples[row] for row in np.flatnonzero(folds != fold)])
        held = [examples[row].context for row in np.flatnonzero(folds == fold)]
        predictions[folds == fold] = [each.score for each in model.assess(held)]
    ratings = np.array([example.score for example in examples])
    auc = Ranking(ratings > np.median(ratings), predictions).auc()
    return train(examples), {
        "examples": len(examples),
        "threshold": round(safe_threshold(ratings, predictions), 3),
        "auc_word_unseen": auc and round(auc, 4),
    }


def _senses(arguments: Namespace, train: Trainer) -> Fitted:
    if not arguments.gold:
        raise InputError("Give the file of right sense keys as --gold.")
    instances = [i for i in read_instances(arguments.data) if i.id.startswith(arguments.ids or "")]
    examples = answered(asked(instances), read_gold(arguments.gold))
    if not any(example.right for example in examples):
        raise InputError(f"{arguments.gold} has no WordNet 3.0 key for any chosen instance.")
    return train(examples), {"examples": len(examples)}


FITTING: dict[str, tuple[Task[Any], Callable[[Namespace, Trainer], Fitted]]] = {
    "complexity": (COMPLEXITY, _complexity),
    "contexts": (CONTEXTS, _contexts),
    "senses": (SENSES, _senses),
}


_KINDS = "; ".join(f"{name}: {', '.join(task.kinds)}" for name, (task, _) in FITTING.items())


def add_fit_arguments(parser: argparse.ArgumentParser) -> None:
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


def run_fit(arguments: argparse.Namespace) -> None:
    """Fit a model of word complexity, helpful contexts or word senses, and save it as a folder."""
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
