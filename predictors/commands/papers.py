"""The commands for published work: `replicate` a paper, and `convert` its data."""

import argparse
import json
from pathlib import Path

from predictors.corpora import Record
from predictors.corpora.cwi import SPLITS, read_split, to_corpus
from predictors.errors import InputError
from predictors.evaluation import workspace
from predictors.files import write_json, write_text
from predictors.ml.training import print_progress
from predictors.replication.contexts import run as contexts
from predictors.replication.davoodi import run as davoodi
from predictors.replication.dlu import run as dlu
from predictors.replication.dlu.config import DEFAULT, SHIPPED
from predictors.replication.lcp import run as lcp
from predictors.replication.study import Study

_SHORTER_PAPERS = {
    "davoodi": davoodi.replicate,
    "lcp": lcp.replicate,
    "contexts": contexts.replicate,
}
_PAPERS = ["dlu", *_SHORTER_PAPERS]


def add_replicate_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paper", metavar="PAPER", choices=_PAPERS, help=", ".join(_PAPERS))
    parser.add_argument(
        "--data",
        metavar="DIR",
        type=Path,
        required=True,
        help="the paper's data; for dlu, train.jsonl, dev.jsonl and any more sets",
    )
    parser.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="new, empty or an earlier run's"
    )
    parser.add_argument(
        "--config",
        metavar="NAME_OR_FILE",
        default=DEFAULT,
        help=f"{', '.join(SHIPPED)} or a TOML file (default: {DEFAULT})",
    )
    parser.add_argument(
        "--norms", metavar="DIR", type=Path, help="word ratings (default: norms in --data)"
    )
    parser.add_argument(
        "--only",
        metavar="NAME",
        action="append",
        default=[],
        help="dlu: run this system, and report it with those already finished; may be repeated",
    )
    parser.add_argument(
        "--search",
        action="store_true",
        help="dlu: search again, despite selected values",
    )


def run_replicate(arguments: argparse.Namespace) -> None:
    """Rerun a paper's comparison from a config, and write its results and tables. It resumes."""
    paper, out = arguments.paper, arguments.out
    study = Study(paper, arguments.config, arguments.data, out, arguments.norms, print_progress)
    if paper == "dlu":
        dlu.replicate(study, arguments.only, arguments.search)
        return
    if arguments.only or arguments.search:
        raise InputError("--only and --search are for dlu. Choose the systems in a --config file.")
    with workspace.claim(out, f"{paper}-replication"):
        report = _SHORTER_PAPERS[paper](study)
        write_json(out / "results.json", report.results)
        write_text(out / "results.md", report.page)
    print(report.page)
    print_progress(f"Wrote results.json and results.md in {out}")


def add_convert_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", choices=["cwi2018"], help="cwi2018")
    parser.add_argument("folder", metavar="DIR", type=Path, help="holds the published files")
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="to write them in")


def run_convert(arguments: argparse.Namespace) -> None:
    """Write a published data set as train.jsonl, dev.jsonl and test.jsonl in DLU format."""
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
