from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.utils.module_loading import import_string

from readassist.runtime import network, web
from readassist.runtime.management import utility


class Command(BaseCommand):
    help = "Part of serve: migrate, and load the starting data."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "base_url",
            nargs="?",
            default=web.site_url(network.DEFAULT_LISTEN_HOST, network.DEFAULT_LISTEN_PORT),
            help="the site's address, for printed links; default: %(default)s",
        )

    def handle(self, *, base_url: str, **options: Any) -> None:
        for step in settings.STEPS_ON_STARTING:
            import_string(step)(base_url=base_url, say=utility.say)
