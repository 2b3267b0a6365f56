from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from predictors.corpora import (
    DEFAULT_SPLITS,
    SPLITS,
    Record,
    is_bundle,
    parse_field_options,
    read_records,
)
from predictors.errors import InputError
from readassist.privacy.models import Erasure, digest_of
from readassist.training.snapshot import import_records


class Command(BaseCommand):
    help = "Add readings in JSON Lines, Parquet, the two-line form or a bundle to the pool."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a file, or a bundle's folder or zip")
        parser.add_argument("--dataset", required=True, metavar="NAME")
        parser.add_argument("--replace", action="store_true", help="drop the set's readings first")
        parser.add_argument(
            "--field",
            action="append",
            default=[],
            metavar="OURS=THEIRS",
            help="the file's name for one of our fields, as in tokens=words; may be repeated",
        )
        parser.add_argument(
            "--split",
            action="append",
            choices=SPLITS,
            help="what to take from a bundle; may be repeated (default: train)",
        )

    def handle(self, *args: Any, file: Path, dataset: str, replace: bool, **options: Any) -> None:
        splits = options["split"] or DEFAULT_SPLITS
        if options["split"] and file.exists() and not is_bundle(file):
            raise InputError(f"--split chooses from a bundle, and {file} is one file. Drop it.")
        records = read_records(file, parse_field_options(options["field"]), splits=splits)
        self.unidentified = self.erased = 0
        added, skipped = import_records(self._admitted(records), dataset, replace=replace)
        self.stdout.write(f"{added} readings imported into {dataset}, {skipped} already there")
        if is_bundle(file):
            taken = ", ".join(split for split in SPLITS if split in splits)
            left = ", ".join(split for split in SPLITS if split not in splits) or "none"
            self.stdout.write(f"Splits taken, to train on: {taken}. Left out (--split): {left}.")
        if self.erased:
            self.stdout.write(
                f"{self.erased} readings were refused: their learners have deleted their accounts "
                "on this site. Delete the file, or those lines of it."
            )
        if self.unidentified:
            self.stdout.write(
                f"{self.unidentified} readings name no learner. The site can train on them, but "
                "needs other readings to judge a model on."
            )

    def _admitted(self, records: Iterable[Record]) -> Iterator[Record]:
        gone = set(Erasure.objects.values_list("digest", flat=True))
        for record in records:
            if digest_of(record.user_id) in gone:
                self.erased += 1
                continue
            self.unidentified += not record.names_learner
            yield record
