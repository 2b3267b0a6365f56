"""Print a model's F1, F2, adaptive F2 and AUC on a DLU file, by CEFR band and overall."""

import argparse
import json

from predictors.commands import model_inputs
from predictors.evaluation.report import format_summary, summarise
from predictors.evaluation.subsets import one_user_per_document, require_both_classes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    model_inputs.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, with rates as fractions")
    parser.add_argument(
        "--one-user-per-document",
        action="store_true",
        help="measure one random reading of each document; the others are still history",
    )


def run(arguments: argparse.Namespace) -> None:
    model, records, history = model_inputs.read(arguments)
    require_both_classes(records, arguments.file)
    unseen, fitted = model_inputs.unseen_by({arguments.model: model}, records)
    if unseen:
        records, history = unseen, history + fitted
        require_both_classes(records, f"What is left of {arguments.file}")
    if arguments.one_user_per_document:
        history = [*records, *history]
        records = [records[at] for at in one_user_per_document(records)]
    summary = summarise(model, records, history)
    summary |= {"left_out": len(fitted) if unseen else 0, "is_training_data": not unseen}
    print(json.dumps(summary, indent=2) if arguments.json else format_summary(summary))
    if not unseen and not arguments.json:
        print("These are training figures: the model was fitted on every one of these readings.")
