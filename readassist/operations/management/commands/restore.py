from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from readassist.operations.backups.restoring import restore


class Command(BaseCommand):
    help = "Load a backup into a new site, or over a stopped one."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, help="what `readassist backup` or the site itself wrote")
        add("--overwrite", action="store_true", help="replace the data that the site has")
        add(
            "--no-safety-backup",
            action="store_false",
            dest="safety",
            help="do not back up the data that is replaced",
        )

    def handle(self, *, file: Path, overwrite: bool, safety: bool, **options: Any) -> None:
        manifest = restore(file, self.stdout.write, overwrite=overwrite, safety=safety)
        self.stdout.write(f"Restored the site as it was at {manifest.made_at:%Y-%m-%d %H:%M} UTC.")
