"""Cross-validate a model over learners: python -m benchmarks.lookup_accuracy DATA"""

import argparse
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from predictors.corpora.dlu import Record, read_records
from predictors.lookup import KINDS, LookupModel, score_records, train_model
from predictors.lookup.examples import distinct_texts
from predictors.lookup.model import measure_by_band

FOLDS = 4


def tagged_once(records: Sequence[Record]) -> list[Record]:
    documents, texts = distinct_texts(records)
    pairs = zip(records, texts, strict=True)
    return [replace(record, document=documents[text]) for record, text in pairs]


def splits(records: Sequence[Record]) -> Iterator[tuple[list[Record], list[Record]]]:
    """No learner and no text is on both sides."""
    learners = sorted({record.user_id for record in records})
    for fold in range(FOLDS):
        held_out = set(learners[fold::FOLDS])
        test = [record for record in records if record.user_id in held_out]
        texts = {record.doc_id for record in test}
        yield [record for record in records if record.doc_id not in texts], test


def results(model: LookupModel, test: Sequence[Record]) -> str:
    first = [record for record in test if record.order == 0]
    later = [record for record in test if record.order > 0]
    parts = []
    for name, part in {"all": test, "first": first, "later": later}.items():
        scores = score_records(model, part, history=test)
        overall = measure_by_band(part, scores, model.threshold)["All"]
        parts.append(f"{name} {100 * overall['auc']:.1f} / {100 * overall['adaptive_f2']:.1f}")
    return ", ".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds learner-judgements/")
    parser.add_argument("--kind", choices=KINDS, default="words")
    arguments = parser.parse_args()
    records = tagged_once(list(read_records(arguments.data / "learner-judgements" / "train.jsonl")))
    print(
        "AUC / adaptive F2 on all of a held-out learner's readings, the first, and the later ones"
    )
    for train, test in splits(records):
        start = time.process_time()
        model = train_model(arguments.kind, train)
        seconds = time.process_time() - start
        print(f"{results(model, test)} ({len(train)} readings, {seconds:.0f} s of CPU)", flush=True)


if __name__ == "__main__":
    main()
