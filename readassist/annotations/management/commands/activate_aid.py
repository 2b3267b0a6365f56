from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from predictors.errors import InputError
from readassist.annotations.toolkit import TASKS, choose


class Command(BaseCommand):
    help = "Serve your own model of word complexity, helpful contexts or senses."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("task", choices=list(TASKS))
        parser.add_argument("model", help="what `python -m predictors fit` wrote, or `default`")

    def handle(self, *args: Any, task: str, model: str, **options: Any) -> None:
        if model != "default" and not Path(model).is_dir():
            raise CommandError(f"There is no folder {model}. Name a model's folder, or `default`.")
        try:
            choose(task, None if model == "default" else Path(model))
        except InputError as error:
            raise CommandError(error) from None
        self.stdout.write(
            f"The {task} model is now {model}. The worker prepares the articles with it, newest "
            "first, and each keeps its present aids until then."
        )
