from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from predictors.ml import SMALL_ENCODER, hub, needing_torch


class Command(BaseCommand):
    help = "Download the encoder now. The site does this by itself when it can."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "names", metavar="NAME", nargs="*", default=[SMALL_ENCODER], help="default: MiniLM"
        )

    def handle(self, *, names: list[str], **options: Any) -> None:
        with needing_torch("encoder", instead="light"):
            import huggingface_hub  # noqa: F401
        for name in names:
            with hub.explaining(f"Cannot download {name}", "or set HF_ENDPOINT to a mirror"):
                self.stdout.write(f"{name} is in {hub.locate(name)}")
