from typing import Any

from django.core.management.base import BaseCommand

from readassist.research import jobs


class Command(BaseCommand):
    help = "Part of the worker: write the bundles that researchers have asked for."

    def handle(self, *args: Any, **options: Any) -> None:
        jobs.run_waiting()
