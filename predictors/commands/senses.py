"""Print the WordNet 3.0 sense key of each instance in an XML file."""

import argparse
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from predictors.corpora.senseval import read_gold, read_instances
from predictors.errors import InputError
from predictors.learning.progress import print_progress
from predictors.senses import SENSES
from predictors.senses.data import asked, best_keys


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="in the format of Senseval's ALL")
    parser.add_argument(
        "--model", metavar="NAME_OR_DIR", default="default", help="light is the commonest sense"
    )
    parser.add_argument(
        "--gold", metavar="FILE", type=Path, help="right answers, to report the accuracy"
    )


def run(arguments: argparse.Namespace) -> None:
    instances = read_instances(arguments.file)
    gold = read_gold(arguments.gold) if arguments.gold else {}
    judged = {each.id: gold[each.id] for each in instances if each.id in gold}
    if arguments.gold and not judged:
        raise InputError(f"{arguments.gold} has no answer for any instance of {arguments.file}.")
    keys = best_keys(SENSES.load(arguments.model), asked(instances))
    for name, key in keys.items():
        print(name, key)
    if unknown := [each.id for each in instances if each.id not in keys]:
        print_progress(f"WordNet has no entry for {len(unknown)} instances, such as {unknown[0]}.")
    for source, marks in _marks(keys, judged).items():
        print_progress(f"{source}: {sum(marks) / len(marks):.1%} of {len(marks):,}")


def _marks(keys: Mapping[str, str], gold: Mapping[str, frozenset[str]]) -> dict[str, list[bool]]:
    """For all instances, and for each source, which is the start of an id up to a full stop."""
    marks = defaultdict(list)
    for name, right in gold.items():
        for source in dict.fromkeys(["all", name.partition(".")[0] if "." in name else "all"]):
            marks[source].append(keys.get(name) in right)
    return marks
