from typing import Any

from django.core.management import BaseCommand

from readassist.runtime.workers import run_scheduler


class Command(BaseCommand):
    help = "Part of serve: queue the periodic jobs."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        run_scheduler()
