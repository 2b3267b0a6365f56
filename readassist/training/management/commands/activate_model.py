from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from readassist.scoring import versions
from readassist.scoring.models import BUILT_IN, ModelVersion
from readassist.training import activating, rollout


class Command(BaseCommand):
    help = "Choose the active model yourself, or list the versions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "name", nargs="?", help="default, frequency, previous or a version's number"
        )

    def handle(self, *args: Any, name: str | None, **options: Any) -> None:
        active = versions.active_version()
        if name is None:
            self._list()
            return
        version = _find(name)
        rollout.require_fit_to_serve(version)
        rollout.score_articles_in_use(version, self.stdout.write)
        if name != "previous":
            versions.activate(version)
        elif not versions.roll_back(active, to=version):
            raise CommandError(f"{active} was replaced meanwhile, so nothing changed.")
        rollout.score_the_rest(version, self.stdout.write)
        self.stdout.write(f"Active: {version}.")

    def _list(self) -> None:
        for version in ModelVersion.objects.order_by("pk"):
            mark = ", active" if version.is_active else ""
            self.stdout.write(f"{version}, added {version.created_at:%Y-%m-%d}{mark}")


def _find(name: str) -> ModelVersion:
    if name in BUILT_IN:
        return versions.built_in_version(name)
    if name == "previous":
        version = activating.runnable().previously_active().first()
    else:
        version = ModelVersion.objects.filter(pk=name).first() if name.isdecimal() else None
    if version is None:
        raise CommandError(f"There is no model {name!r}. `readassist activate_model` lists them.")
    return version
