from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from readassist.dictionary.glosses import add_glosses


class Command(BaseCommand):
    help = "Add translations into a first language, from its pinned download or from a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("language", type=str.lower, help="a code such as es")
        parser.add_argument("file", nargs="?", type=Path, help="an Open Multilingual Wordnet file")

    def handle(self, *args: Any, language: str, file: Path | None, **options: Any) -> None:
        glosses = add_glosses(language, file)
        self.stdout.write(f"Added {glosses.entries.count():,} glosses ({glosses.credit}).")
