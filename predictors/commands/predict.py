"""Print each DLU record with `scores`: for each token, the chance that its learner looks it up."""

import argparse
import json

from predictors.commands import model_inputs
from predictors.lookup import score_records

add_arguments = model_inputs.add_arguments


def run(arguments: argparse.Namespace) -> None:
    model, records, history = model_inputs.read(arguments)
    for record, scores in zip(records, score_records(model, records, history), strict=True):
        # Significant digits, not decimals, which would tie the easy words and change the AUC.
        rounded = [float(f"{score:.6g}") for score in scores]
        print(json.dumps(record.to_json() | {"scores": rounded}))
