"""Measure look-up models on CWI 2018, with one decision for each of its words and phrases."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.corpora.cwi import GENRES, Corpus, read_split, to_corpus
from predictors.errors import InputError
from predictors.evaluation import cwi_models
from predictors.evaluation.report import percent
from predictors.lookup import LookupModel, score_records
from predictors.lookup.examples import tagged
from predictors.ml import Progress
from predictors.ml.metrics import Ranking, f_score

# For each split, system and group of instances: the metrics.
Results = dict[str, dict[str, dict[str, dict[str, Any]]]]

_RATES = {"macro_f1": "macro-F1", "f1": "F1", "auc": "AUC", "accuracy": "accuracy"}


def load_task(folder: Path, *, with_test: bool) -> dict[str, Corpus]:
    """Read and tag CWI 2018's splits, and return them by name."""
    splits = ["train", "dev", "test"] if with_test else ["train", "dev"]
    rows = {split: read_split(folder, split) for split in splits}
    for split, own in rows.items():
        if len({row.marks > 0 for row in own}) < 2:
            raise InputError(
                f"The {split} files in {folder} have one label only. Add rows with the other."
            )
    corpora = {split: to_corpus(own) for split, own in rows.items()}
    return {split: each._replace(records=tagged(each.records)) for split, each in corpora.items()}


def evaluate(
    models: Sequence[LookupModel],
    task: Mapping[str, Corpus],
    progress: Progress = lambda message: None,
) -> Results:
    """Measure models with trees fitted on train and a combiner on dev. Dev is out of fold."""
    measured = {split: corpus for split, corpus in task.items() if split != "train"}
    for split, (records, _) in measured.items():
        # The published splits share some sentences, which the row "new sentences" leaves out.
        if any(np.mean(model.fitted_on.includes(records)) > 0.5 for model in models):
            raise InputError(f"A model was fitted on the {split} set. Train it on train alone.")
    progress("Fitting trees to the training set's words and phrases")
    trees = cwi_models.InstanceTrees.fit(cwi_models.describe(task["train"]))
    known = {record.tokens for record in task["train"].records}
    described = {split: cwi_models.describe(corpus) for split, corpus in measured.items()}
    designs = {}
    for split, (records, instances) in measured.items():
        progress(f"Scoring {len(records):,} {split} sentences")
        tokens = [
            cwi_models.pooled_logits(score_records(model, records), instances) for model in models
        ]
        whole = [trees.logits(described[split])]
        systems = {"models + trees": tokens + whole, "models": tokens, "trees": whole}
        designs[split] = {
            system: cwi_models.design_matrix(described[split], evidence)
            for system, evidence in systems.items()
        }

    dev, results = described["dev"], Results()
    for split, corpus in measured.items():
        new = np.array(
            [corpus.records[each.record].tokens not in known for each in corpus.instances]
        )
        results[split] = {}
        for system, design in designs[split].items():
            if split == "dev":
                scores = cwi_models.combine_out_of_fold(design, dev.marks > 0, dev.paragraphs)
            else:
                scores = cwi_models.combine(designs["dev"][system], dev.marks > 0, design)
            results[split][system] = {
                group: measure(described[split].marks[rows] > 0, scores[rows])
                for group, rows in _groups(described[split], new).items()
            }
    return results


def measure(labels: Flags, scores: Floats) -> dict[str, Any]:
    """Compute the task's metrics. F1 is the complex class's, macro-F1 both classes' mean."""
    auc, predicted = Ranking(labels, scores).auc(), scores >= 0.5
    if auc is None:
        return {"count": len(labels)} | dict.fromkeys(_RATES)
    f1 = f_score(labels, predicted, 1)
    return {
        "count": len(labels),
        "macro_f1": (f1 + f_score(~labels, ~predicted, 1)) / 2,
        "f1": f1,
        "auc": auc,
        "accuracy": float(np.mean(predicted == labels)),
    }


def format_results(results: Results) -> str:
    lines = []
    for split, systems in results.items():
        for system, groups in systems.items():
            rows = [[f"{split}: {system}", *_RATES.values(), "count"]]
            for group, metrics in groups.items():
                cells = [percent(metrics[name]) for name in _RATES]
                rows.append([f"  {group}", *cells, str(metrics["count"])])
            lines += [f"{name:<20}" + "".join(f"{c:>10}" for c in cells) for name, *cells in rows]
            lines.append("")
    return "\n".join([*lines, "In percent. Only AUC does not cut at a probability of 0.5."])


def _groups(instances: cwi_models.Described, in_new_sentence: Flags) -> dict[str, Integers]:
    everything = np.arange(len(instances.marks))
    return {
        **{genre: everything[instances.genres == number] for number, genre in enumerate(GENRES)},
        "All": everything,
        "words": everything[instances.lengths == 1],
        "phrases": everything[instances.lengths > 1],
        "new sentences": everything[in_new_sentence],
        "by token": np.repeat(everything, instances.lengths),
    }
