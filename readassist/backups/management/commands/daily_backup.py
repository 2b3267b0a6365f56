from typing import Any

from django.core.management.base import BaseCommand

from readassist.backups.automatic import back_up_if_due
from readassist.backups.errors import BackupError


class Command(BaseCommand):
    help = "Part of serve: make the day's backup if it is due, and drop the expired ones."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        try:
            back_up_if_due()
        except BackupError as error:
            raise BackupError(f"The daily backup failed. {error}") from error
