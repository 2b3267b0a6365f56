from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from readassist.runtime.management import utility
from readassist.runtime.serving import serve


class Command(BaseCommand):
    help = "Run the whole site: database, web server, workers and scheduler."
    requires_system_checks = []  # `prepare` runs them.

    def add_arguments(self, parser: ArgumentParser) -> None:
        utility.add_listening(parser)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        try:
            serve(host, port, utility.say)
        except KeyboardInterrupt:
            utility.say("ReadAssist has stopped.")
