"""Rerun a paper's comparison from a config, and write its results and tables. It resumes."""

import argparse
from pathlib import Path

from predictors.errors import InputError
from predictors.evaluation import workspace
from predictors.learning.progress import print_progress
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


def add_arguments(parser: argparse.ArgumentParser) -> None:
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


def run(arguments: argparse.Namespace) -> None:
    paper, out = arguments.paper, arguments.out
    study = Study(paper, arguments.config, arguments.data, out, arguments.norms, print_progress)
    if paper == "dlu":
        dlu.replicate(study, arguments.only, arguments.search)
        return
    if arguments.only or arguments.search:
        raise InputError("--only and --search are for dlu. Choose the systems in a --config file.")
    with workspace.claim(out, f"{paper}-replication"):
        report = _SHORTER_PAPERS[paper](study)
        workspace.write_json(out / "results.json", report.results)
        workspace.write_text(out / "results.md", report.page)
    print(report.page)
    print_progress(f"Wrote results.json and results.md in {out}")
