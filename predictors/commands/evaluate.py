"""Print a model's F1, F2, adaptive F2 and AUC on a DLU file, by CEFR band and overall."""

import argparse
import json

from predictors.commands import model_inputs
from predictors.errors import InputError
from predictors.evaluation.report import format_table, summarise


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model_inputs.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, with rates as fractions")


def run(arguments: argparse.Namespace) -> None:
    model, records, history = model_inputs.read(arguments)
    if missing := {0, 1}.difference(*(record.labels for record in records)):
        raise InputError(
            f"{arguments.file} has no token labelled {max(missing)}. Evaluation needs both "
            "classes: add readings with words that were looked up and words that were not."
        )
    summary = summarise(model, records, history)
    if arguments.json:
        print(json.dumps(summary, indent=2))
    else:
        print(format_table(summary["bands"], model.threshold))
