"""Test whether two models differ on a DLU file, over its tokens and over its learners."""

import argparse
import json
import textwrap

from predictors.commands import model_inputs
from predictors.errors import InputError
from predictors.evaluation.comparison import (
    COLUMNS,
    TESTS,
    compare_scores,
    comparison_rows,
    explain_tests,
)
from predictors.evaluation.report import format_counts
from predictors.evaluation.subsets import require_both_classes
from predictors.lookup import load_model, score_records


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="MODEL", help=model_inputs.MODEL_HELP)
    parser.add_argument("second", metavar="MODEL", help="the model to compare it with")
    model_inputs.add_readings(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, with rates as fractions")
    parser.add_argument(
        "--family",
        metavar="N",
        type=int,
        default=len(TESTS),
        help="how many tests your study makes, for Bonferroni's correction (default: these two)",
    )


def run(arguments: argparse.Namespace) -> None:
    if arguments.family < 1:
        raise InputError("--family counts tests, so it must be 1 or more.")
    records, history = model_inputs.read_readings(arguments)
    require_both_classes(records, arguments.file)
    names = {"first": arguments.first, "second": arguments.second}
    models = {side: load_model(name) for side, name in names.items()}
    records, fitted = model_inputs.unseen_by({names[s]: models[s] for s in names}, records)
    if not records:
        raise InputError(
            f"Every reading in {arguments.file} trained one of the models. Compare them on others."
        )
    require_both_classes(records, f"What is left of {arguments.file}")
    history += fitted
    first, second = (score_records(model, records, history) for model in models.values())
    counts = {side: model.report() for side, model in models.items()}
    comparison = compare_scores(records, first, second, arguments.family)
    if arguments.json:
        about = {"counts": counts, "left_out": len(fitted)}
        print(json.dumps(names | comparison | about, indent=2))
        return
    for side, name in names.items():
        print(f"{side}: {name}" + (f" ({format_counts(counts[side])})" if counts[side] else ""))
    print(f"{comparison['tokens']:,} labelled tokens, {comparison['learners']:,} learners\n")
    for metric, *cells, interval in (COLUMNS, *comparison_rows(comparison)):
        print(f"{metric:<6}" + "".join(f"{cell:>12}" for cell in cells) + f"{interval:>18}")
    print("\n" + textwrap.fill(f"In percent. {explain_tests(arguments.family)}", 84))
