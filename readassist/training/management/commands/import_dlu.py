from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from predictors.corpora.dlu import read_records
from readassist.training.pool import import_records


class Command(BaseCommand):
    help = "Add readings from a DLU JSON Lines file to the training pool."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--dataset", required=True, metavar="NAME")
        parser.add_argument("--replace", action="store_true", help="drop the set's readings first")

    def handle(self, *args: Any, file: Path, dataset: str, replace: bool, **options: Any) -> None:
        added, skipped = import_records(read_records(file), dataset, replace=replace)
        self.stdout.write(f"{added} readings imported into {dataset}, {skipped} already there")
