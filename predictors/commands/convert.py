"""Write a published data set as train.jsonl, dev.jsonl and test.jsonl in DLU format."""

import argparse
import json
from pathlib import Path

from predictors.corpora.cwi import SPLITS, read_split
from predictors.corpora.cwi_records import to_corpus
from predictors.corpora.dlu import Record
from predictors.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", choices=["cwi2018"], help="cwi2018")
    parser.add_argument("folder", metavar="DIR", type=Path, help="holds the published files")
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="to write them in")


def run(arguments: argparse.Namespace) -> None:
    files = {
        arguments.out / f"{split}.jsonl": to_corpus(read_split(arguments.folder, split)).records
        for split in SPLITS
    }
    contents = {path: _as_lines(records) for path, records in files.items()}
    for path, content in contents.items():
        if path.exists() and path.read_bytes() != content:
            raise InputError(f"{path} holds other data. Remove it, or give --out another folder.")
    arguments.out.mkdir(parents=True, exist_ok=True)
    for path, records in files.items():
        path.write_bytes(contents[path])
        labels = [label for record in records for label in record.labels]
        counts = f"{labels.count(1):,} complex words and {labels.count(0):,} simple ones"
        print(f"{path}: {len(records):,} sentences, {counts}")


def _as_lines(records: list[Record]) -> bytes:
    return "".join(json.dumps(record.to_json()) + "\n" for record in records).encode()
