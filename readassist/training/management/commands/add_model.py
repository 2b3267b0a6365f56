from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone

from predictors.errors import InputError
from predictors.lookup import load_model
from readassist.annotations import model_versions
from readassist.training import factsheets


class Command(BaseCommand):
    help = "Store a model that was trained elsewhere as a version, without activating it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="what `python -m predictors train` wrote")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        try:
            model = load_model(folder)
        except InputError as error:
            raise CommandError(error) from None
        # It may have been trained on an export, so only readings from now on can judge it.
        version = model_versions.store(model, data_cutoff=timezone.now())
        factsheets.describe(version, model)
        self.stdout.write(f"Stored {version}. {model_versions.how_to_activate(version)}")
