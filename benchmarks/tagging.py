"""Measure the analyser's accuracy on gold-tagged Wikinews, and its speed on ordinary and odd text.

python -m benchmarks.tagging DATA, where DATA holds gum-news/ and wikinews/.
"""

import argparse
import time
from pathlib import Path

from benchmarks.wikinews import read_articles
from predictors.corpora.treebank import Agreement, agreement, read_conllu
from predictors.text import analyse

# Each is repeated to the sizes below; time should grow in step with size.
ODD_TEXTS = {
    "one word": "a",
    "one sentence": "the old dog saw ",
    "punctuation": '?(-"., ',
    "dotted": "a.",
    "hyphenated": "ab-",
    "address-like": "a@b.",
    "combining marks": "\u0301\u0323",
    "one-word lines": "Go\n",
}
ODD_SIZES = (100_000, 200_000)


def seconds(*texts: str) -> float:
    start = time.process_time()
    for text in texts:
        analyse(text)
    return time.process_time() - start


def report_speed(data: Path) -> None:
    print(f"load: {seconds('Officials in Paris were vlogging.'):.2f} CPU-seconds")
    texts = read_articles(data)
    words = sum(len(text.split()) for text in texts)
    print(f"{words:,} words of news: {words / seconds(*texts):,.0f} words a CPU-second")
    for name, unit in ODD_TEXTS.items():
        times = (f"{seconds(unit * (size // len(unit))):.2f} s for {size:,}" for size in ODD_SIZES)
        print(f"{name}: {', '.join(times)} characters")


def report_accuracy(data: Path) -> None:
    gold = [read_conllu(path) for path in sorted((data / "gum-news").glob("*.conllu"))]
    pairs = [(document, analyse(document.text)) for document in gold]
    development, held_out = agreement(pairs[::2]), agreement(pairs[1::2])
    print(f"\n{'':24}{'development':>12}{'held out':>12}")
    for name, first, second in zip(Agreement._fields, development, held_out, strict=True):
        print(f"{name:24}{first:12.1f}{second:12.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data
    report_speed(folder)
    report_accuracy(folder)
