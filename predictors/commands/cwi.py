"""Measure models on the words and phrases of CWI 2018: macro-F1, F1 and AUC by genre."""

import argparse
import json
from pathlib import Path

from predictors.evaluation.cwi import evaluate, format_results, load_task
from predictors.learning.progress import print_progress
from predictors.lookup import load_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "models",
        metavar="MODEL",
        nargs="+",
        help="a model folder, default or frequency; several are combined",
    )
    parser.add_argument(
        "--data", metavar="DIR", type=Path, required=True, help="holds the published TSV files"
    )
    parser.add_argument("--test", action="store_true", help="measure the test set as well as dev")
    parser.add_argument("--json", action="store_true", help="print JSON, with rates as fractions")


def run(arguments: argparse.Namespace) -> None:
    models = [load_model(name) for name in arguments.models]
    results = evaluate(models, load_task(arguments.data, with_test=arguments.test), print_progress)
    print(json.dumps(results, indent=2) if arguments.json else format_results(results))
