"""The real articles that the benchmarks run on."""

import csv
from pathlib import Path


def read_articles(data: Path) -> list[str]:
    with (data / "wikinews" / "wikinews_2019.csv").open(encoding="utf-8", newline="") as file:
        return [row["text"] for row in csv.DictReader(file)]
