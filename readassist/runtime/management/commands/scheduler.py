from typing import Any

from django.core.management import BaseCommand

from readassist.runtime.scheduler import run_scheduler


class Command(BaseCommand):
    help = "Part of serve: send the periodic tasks."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        run_scheduler()
