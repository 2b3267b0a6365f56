"""What `ensemble` loses on the site, which stores its scores at a few look-up rates only.

python -m benchmarks.ensemble_rates DATA MODEL
"""

import argparse
import time
from pathlib import Path

from predictors.corpora.dlu import read_records
from predictors.lookup import load_model
from predictors.lookup.examples import cohorts_of, distinct_texts
from predictors.lookup.model import measure_by_band
from predictors.ml.logistic import sigmoid


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds learner-judgements")
    parser.add_argument("model", type=Path, help="an ensemble's folder")
    arguments = parser.parse_args()
    model = load_model(arguments.model)
    dev = list(read_records(arguments.data / "learner-judgements" / "dev.jsonl"))
    documents, of_record = distinct_texts(dev)

    stored, exact = model.cohorts.stored(), cohorts_of(dev, model.cohorts)
    nearest = [stored[model.cohorts.number(cohort)] for cohort in exact]
    for name, cohorts in (("exact rates", exact), ("nearest stored rates", nearest)):
        logits = model.logits([documents[text] for text in of_record], cohorts)
        result = measure_by_band(dev, list(map(sigmoid, logits)), model.threshold)["All"]
        print(f"{name}: AUC {result['auc']:.2%}, adaptive F2 {result['adaptive_f2']:.2%}")

    sample, start = documents[:10], time.process_time()
    model.logits([each for each in sample for _ in stored], stored * len(sample))
    speed = sum(len(each.tokens) for each in sample) / (time.process_time() - start)
    print(f"all {len(stored)} cohorts: {speed:,.0f} tokens a second of CPU time")


if __name__ == "__main__":
    main()
