"""Train on CWI 2018 and measure by the shared task's rules: python -m benchmarks.cwi DATA"""

import argparse
from pathlib import Path
from typing import Any

from predictors.evaluation.cwi import evaluate, format_results, load_task
from predictors.lookup import train_model
from predictors.ml.training import print_progress

SETTINGS: dict[str, dict[str, Any]] = {
    "transformer": {
        "learning_rate": 2e-4,
        "head_boost": 10,
        "frozen_embeddings": True,
        "batch": 16,
    },
    "contextual": {},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds cwi2018/")
    parser.add_argument("--test", action="store_true", help="measure the test set as well as dev")
    parser.add_argument("--out", type=Path, help="a folder to save the models in")
    arguments = parser.parse_args()
    task = load_task(arguments.data / "cwi2018", with_test=arguments.test)
    models = []
    for kind, settings in SETTINGS.items():
        model = train_model(kind, task["train"].records, settings=settings, progress=print_progress)
        if arguments.out:
            model.save(arguments.out / kind)
        models.append(model)
    print(format_results(evaluate(models, task, print_progress)))


if __name__ == "__main__":
    main()
