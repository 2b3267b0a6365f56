from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from readassist.annotations import model_versions
from readassist.annotations.models import BUILT_IN, ModelVersion
from readassist.training import activating


class Command(BaseCommand):
    help = "Choose the active model yourself, or list the versions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "name", nargs="?", help="default, frequency, previous or a version's number"
        )

    def handle(self, *args: Any, name: str | None, **options: Any) -> None:
        active = model_versions.active_version()
        if name is None:
            self._list()
            return
        version = _find(name)
        activating.require_fit_to_serve(version)
        activating.score_articles_in_use(version, self.stdout.write)
        if name != "previous":
            model_versions.activate(version)
        elif not model_versions.roll_back(active, to=version):
            raise CommandError(f"{active} was replaced meanwhile, so nothing changed.")
        activating.score_the_rest(version, self.stdout.write)
        self.stdout.write(f"Active: {version}.")

    def _list(self) -> None:
        for version in ModelVersion.objects.order_by("pk"):
            mark = ", active" if version.is_active else ""
            self.stdout.write(f"{version}, added {version.created_at:%Y-%m-%d}{mark}")


def _find(name: str) -> ModelVersion:
    if name in BUILT_IN:
        return model_versions.built_in_version(name)
    if name == "previous":
        version = activating.runnable().previously_active().first()
    else:
        version = ModelVersion.objects.filter(pk=name).first() if name.isdecimal() else None
    if version is None:
        raise CommandError(f"There is no model {name!r}. `readassist activate_model` lists them.")
    return version
