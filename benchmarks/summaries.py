"""Measure the feedback on summaries against the model-written, model-labelled data beside this.

python -m benchmarks.summaries [--part dev]. Dev is the samples at even places, test the others.
"""

import argparse
import json
import time
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from predictors.summaries import review
from predictors.summaries.coverage import main_points, scores, verdicts
from predictors.summaries.feedback import copied_runs
from predictors.text import Document, analyse
from predictors.text.document import sentences_of

HERE = Path(__file__).parent
SAMPLES = HERE.parent / "readassist" / "library" / "samples"
VERDICTS = ("covered", "unsure", "missed")
# The band leaves one covered point below it in dev, and this share of the missed ones above it.
WRONGLY_COVERED = 0.05

Samples = Mapping[str, Any]


@cache
def sample(name: str) -> Document:
    return analyse((SAMPLES / f"{name}.txt").read_text(encoding="utf-8"))


def report_points(title: str, texts: Sequence[tuple[Document, list[int]]], has_title: bool) -> None:
    picked = right = lead = 0
    chance = 0.0
    for article, main in texts:
        points = [point.tokens[0].sentence for point in main_points(article, has_title)]
        picked += len(points)
        right += len({*points} & {*main})
        lead += len({*range(has_title, has_title + len(points))} & {*main})
        chance += len(points) * len(main) / (len(sentences_of(article)) - has_title)
    print(f"{title}: {right} of {picked} points are main; the lead {lead}, chance {chance:.0f}")


def report_verdicts(samples: Samples, encoder: bool, derive_band: bool) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    scored: dict[str, list[float]] = {"covered": [], "partly": [], "missed": []}
    names = list(samples)
    for name, other in zip(names, names[1:] + names[:1], strict=True):
        points = [sentences_of(sample(name))[index] for index in samples[name]["points"]]
        for row in samples[name]["summaries"]:
            summary = analyse(row["text"])
            judged = verdicts(points, summary, encoder), scores(points, summary, encoder)
            for label, verdict, score in zip(row["labels"].split(), *judged, strict=True):
                counts[label, verdict] += 1
                scored[label].append(score)
                if label == "covered" and verdict == "missed":
                    print(f"  wrongly missed: {name}, {row['style']}")
        for row in samples[other]["summaries"]:
            found = verdicts(points, analyse(row["text"]), encoder)
            counts.update(("off topic", verdict) for verdict in found)
    for label in (*scored, "off topic"):
        print(f"  {label}:", ", ".join(f"{counts[label, each]} {each}" for each in VERDICTS))
    covered, missed = scored["covered"], scored["missed"]
    print(
        f"  AUC {100 * roc_auc_score([1] * len(covered) + [0] * len(missed), covered + missed):.1f}"
    )
    if derive_band:
        print(f"  band {sorted(covered)[1]:.3f} to {np.quantile(missed, 1 - WRONGLY_COVERED):.3f}")


def report_copying(samples: Samples) -> None:
    own, pasted = [], []
    for name, entry in samples.items():
        article = sample(name)
        own += [bool(copied_runs(article, analyse(row["text"]))) for row in entry["summaries"]]
        paragraphs = article.text.split("\n\n")[1:]
        pasted += [bool(copied_runs(article, analyse(each))) for each in paragraphs]
    print(f"copying: {sum(pasted)} of {len(pasted)} paragraphs, {sum(own)} of {len(own)} summaries")


def report_speed(samples: Samples, encoder: bool) -> None:
    def seconds(article: Document, text: str) -> float:
        summary, start = analyse(text), time.process_time()
        review(article, summary, ["call off", "surface"], has_title=True, encoder=encoder)
        return time.process_time() - start

    texts = [(name, row["text"]) for name, each in samples.items() for row in each["summaries"]]
    usual = np.median([seconds(sample(name), text) for name, text in texts])
    article = analyse(("\n\n".join(sample(name).text for name in samples) * 20)[:100_000])
    longest = seconds(article, " ".join(text for _, text in texts)[:2000])
    print(f"  CPU seconds: median {usual:.2f}, longest article and summary {longest:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=("dev", "test"), default="test")
    is_dev = parser.parse_args().part == "dev"
    data = tomllib.loads((HERE / "summaries.toml").read_text(encoding="utf-8"))
    samples = dict(list(data["samples"].items())[not is_dev :: 2])
    if is_dev:
        marked = [(sample(name), entry["main"]) for name, entry in data["samples"].items()]
    else:
        rows = map(json.loads, (HERE / "levelled_news.jsonl").read_bytes().splitlines())
        marked = [(analyse(row["intermediate"]), data["main"][row["topic"]]) for row in rows]
    report_points("all samples" if is_dev else "levelled news", marked, has_title=is_dev)
    report_copying(samples)
    for encoder in (False, True):
        print("encoder" if encoder else "lexical")
        report_verdicts(samples, encoder, derive_band=is_dev)
        report_speed(samples, encoder)


if __name__ == "__main__":
    main()
