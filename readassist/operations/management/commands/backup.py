from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from readassist.operations.backups import retention
from readassist.operations.backups.making import back_up
from readassist.operations.models import Reason


class Command(BaseCommand):
    help = "Write the site's database and models to one file. The site may be running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a new file, or an earlier backup to replace")

    def handle(self, *, file: Path, **options: Any) -> None:
        manifest = back_up(file.resolve())
        retention.record(Reason.MANUAL, manifest.made_at)
        rows = sum(table.rows for table in manifest.tables.values())
        self.stdout.write(
            f"Backed up {rows:,} rows and {len(manifest.files)} files to {file} "
            f"({file.stat().st_size / 1e6:,.1f} MB)."
        )
