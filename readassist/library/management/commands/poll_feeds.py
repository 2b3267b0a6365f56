import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.core.management.base import BaseCommand

from readassist.library.feeds import poll
from readassist.library.jobs import PollFeeds
from readassist.library.models import Feed
from readassist.runtime.locks import advisory_lock


class Command(BaseCommand):
    help = "Add what is new in the followed feeds now. The running site does so every hour."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--due", action="store_true", help="only those whose time has come")

    def handle(self, *args: Any, **options: Any) -> None:
        self.poll(Feed.objects.due() if options["due"] else Feed.objects.order_by("pk"))

    def poll(self, feeds: Iterable[Feed]) -> None:
        counts = Counter[str]()
        with advisory_lock(PollFeeds.lock_name(), wait=True):
            for result in map(poll, feeds):
                counts += result.counts
                for problem in result.problems:
                    self.stderr.write(problem)
        self.stdout.write(
            f"{counts['imported']} imported, {counts['skipped']} skipped, {counts['failed']} failed"
        )
        if counts["failed"]:
            sys.exit(1)
