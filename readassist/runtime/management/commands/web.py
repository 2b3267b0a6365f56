from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from readassist.runtime.management import utility
from readassist.runtime.web import run_web_server


class Command(BaseCommand):
    help = "Part of serve: collect the static files and run the web server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        utility.add_listening(parser)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        run_web_server(host, port)
