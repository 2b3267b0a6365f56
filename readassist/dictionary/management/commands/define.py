import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from readassist.accounts.languages import first_language
from readassist.dictionary.define import all_senses, first_definition
from readassist.dictionary.loading import load_dictionary


class Command(BaseCommand):
    help = "Print each word or phrase, a tab, and its first definition or `not found`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("words", nargs="+", metavar="WORD", help="put quotes around a phrase")
        parser.add_argument(
            "--json", action="store_true", dest="as_json", help="print every sense, as JSON lines"
        )
        parser.add_argument("--l1", default="", metavar="CODE", help="translate the JSON into this")

    def handle(self, *args: Any, words: list[str], as_json: bool, l1: str, **options: Any) -> None:
        language = first_language(l1)
        load_dictionary()
        for word in words:
            line = "".join(filter(str.isprintable, " ".join(word.split())))
            if as_json:
                self.stdout.write(json.dumps({"word": line, "senses": all_senses(line, language)}))
            else:
                self.stdout.write(f"{line}\t{first_definition(line) or 'not found'}")
