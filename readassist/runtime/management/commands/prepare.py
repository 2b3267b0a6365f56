from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, call_command

from readassist.runtime.management import console
from readassist.runtime.signals import site_starting


class Command(BaseCommand):
    help = "Part of serve: migrate, collect static files and load the starting data."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("base_url", help="the site's address, for printed links")

    def handle(self, *, base_url: str, **options: Any) -> None:
        # Without `clear`, files older than the collected ones are skipped, as after a downgrade.
        call_command("collectstatic", interactive=False, clear=True, verbosity=0)
        site_starting.send(sender=type(self), base_url=base_url, say=console.say)
