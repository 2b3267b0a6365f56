from typing import Any

from django.core.management.base import BaseCommand

from readassist.gathering import runs
from readassist.gathering.models import ArchiveImport
from readassist.gathering.wikinews import import_archive
from readassist.runtime.locks import advisory_lock


class Command(BaseCommand):
    help = "Part of the short worker. To import the archive, use import_wikinews."

    def handle(self, *args: Any, **options: Any) -> None:
        with advisory_lock(runs.LOCK, wait=False) as is_ours:
            run = ArchiveImport.objects.unfinished().filter(by_worker=True).first()
            if is_ours and run:
                import_archive(runs.Progress(run, lambda _: None), self.stderr.write)
