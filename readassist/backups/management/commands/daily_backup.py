from typing import Any

from django.core.management.base import BaseCommand

from readassist.backups.automatic import back_up_if_due


class Command(BaseCommand):
    help = "Part of serve: make the day's backup if it is due, and drop the expired ones."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        back_up_if_due()
