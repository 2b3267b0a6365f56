from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from readassist.reading.log import consistent_view
from readassist.research.export import MIN_CLICKS, site_records
from readassist.research.files import write_records
from readassist.training.pool import dataset_records


class Command(BaseCommand):
    help = "Write the readings of learners of 16 or more who opted in, as DLU JSON Lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--out", required=True, type=Path, metavar="FILE")
        parser.add_argument(
            "--unfiltered",
            action="store_true",
            help=f"keep unfinished readings, and learners with fewer than {MIN_CLICKS} clicks",
        )
        parser.add_argument("--dataset", metavar="NAME", help="write this imported set instead")

    def handle(
        self, *args: Any, out: Path, unfiltered: bool, dataset: str | None, **options: Any
    ) -> None:
        with consistent_view():
            if dataset is None:
                count = write_records(site_records(filtered=not unfiltered), out)
            else:
                count = write_records(dataset_records(dataset), out)
        self.stdout.write(f"{count} readings written to {out}")
        if count == 0:
            self.stdout.write("Only learners of 16 or more who opted in to research are exported.")
            if not unfiltered:
                self.stdout.write(
                    f"They need a finished reading and {MIN_CLICKS} clicks; see --unfiltered."
                )
