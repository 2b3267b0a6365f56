"""Readings from a command's FILE, which may be a bundle."""

import sys
from pathlib import Path

from predictors.corpora.dlu import Record, read_records
from predictors.corpora.layouts.bundles import is_bundle


def read_part(path: Path, split: str) -> list[Record]:
    """All of a file, or the split of a bundle that suits the option which named it."""
    records = list(read_records(path, splits=[split]))
    if is_bundle(path):
        print(f"Took the {split} split of {path}: {len(records):,} readings", file=sys.stderr)
    return records
