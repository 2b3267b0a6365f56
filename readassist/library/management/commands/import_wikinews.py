import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from readassist.library import wikinews
from readassist.library.jobs import ImportWikinews
from readassist.library.models import ArchiveImport, Stage
from readassist.library.views import MOST_ARTICLES
from readassist.library.wikinews import import_archive
from readassist.runtime.locks import advisory_lock

_PERCENT_A_LINE = 5


class Command(BaseCommand):
    help = "Download the Wikinews archive and add its articles, the newest first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--limit", type=int, metavar="N", help="only the N newest")

    def handle(self, *args: Any, limit: int | None, **options: Any) -> None:
        if limit is not None and not 1 <= limit <= MOST_ARTICLES:
            raise CommandError(f"--limit must be from 1 to {MOST_ARTICLES:,}.")
        self._last_line = ""
        ImportWikinews.sweep()
        with advisory_lock(ImportWikinews.lock_name(), wait=False) as is_ours:
            if not is_ours:
                raise CommandError(wikinews.ALREADY_RUNNING)
            run = wikinews.start(limit, by_worker=False)
            import_archive(wikinews.Progress(run, self._show), self.stderr.write)
        self.stdout.write(f"{run.imported} imported, {run.skipped} skipped, {run.failed} failed")
        if run.failed:
            sys.exit(1)

    def _show(self, run: ArchiveImport) -> None:
        line = Stage(run.stage).label.removesuffix("…")
        if run.total:
            line += f" {100 * run.done // run.total // _PERCENT_A_LINE * _PERCENT_A_LINE}%"
        if line != self._last_line:
            self.stdout.write(line)
            self.stdout.flush()
        self._last_line = line
