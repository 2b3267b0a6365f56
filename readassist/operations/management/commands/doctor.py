import sys
from collections.abc import Iterator
from typing import Any

from django.core.management.base import BaseCommand

from predictors.errors import InputError
from predictors.ml import hub
from readassist.annotations import toolkit
from readassist.annotations.models import ModelVersion
from readassist.operations.findings import Finding, findings
from readassist.training.activating import tried_out


class Command(BaseCommand):
    help = "Check every part of the site. The exit status is 1 if any has a problem."

    def handle(self, *args: Any, **options: Any) -> None:
        with hub.cache_only():  # As the workers are.
            found = [*findings(), *_trial_of_the_model(), *_trial_of_the_aids()]
        for part, state, text in found:
            self.stdout.write(f"{state:<8} {part:<18} {text}")
        if any(each.state == "problem" for each in found):
            sys.exit(1)


def _trial_of_the_model() -> Iterator[Finding]:
    """The status page cannot do this, since a web process never opens a model."""
    for active in ModelVersion.objects.filter(is_active=True):
        try:
            tried_out(active)
            yield Finding("Model files", "fine", "The active model loads and scores here.")
        except InputError as error:
            remedy = "readassist activate_model previous goes back one step."
            yield Finding("Model files", "problem", f"{str(error).rstrip('.')}. {remedy}")


def _trial_of_the_aids() -> Iterator[Finding]:
    for task, cause in toolkit.loading_errors().items():
        yield Finding(f"Aid: {task}", "warning", f"The light model stands in. {cause}")
