from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from readassist.dictionary.loading import add_wiktionary


class Command(BaseCommand):
    help = "Add Wiktionary's English entries from a Wiktextract JSON Lines file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        self.stdout.write(f"The dictionary has {add_wiktionary(file):,} entries from Wiktionary.")
