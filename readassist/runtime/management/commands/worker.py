from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from readassist.runtime.workers import run_worker


class Command(BaseCommand):
    help = "Part of serve: run the jobs of one queue."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queue", choices=list(settings.CELERY_TASK_QUEUES))

    def handle(self, *, queue: str, **options: Any) -> None:
        run_worker(queue)
