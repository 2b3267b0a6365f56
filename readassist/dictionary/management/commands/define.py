from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from readassist.dictionary.define import first_definition
from readassist.dictionary.loading import load_dictionary


class Command(BaseCommand):
    help = "Print each word or phrase, a tab, and its first definition or `not found`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("words", nargs="+", metavar="WORD", help="put quotes around a phrase")

    def handle(self, *args: Any, words: list[str], **options: Any) -> None:
        load_dictionary()
        for word in words:
            line = "".join(filter(str.isprintable, " ".join(word.split())))
            self.stdout.write(f"{line}\t{first_definition(line) or 'not found'}")
