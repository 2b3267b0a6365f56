from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from predictors.errors import InputError
from readassist.training import activating, measuring
from readassist.training.models import Action, TrainingJob
from readassist.training.retraining import retrain

WORK = {
    Action.RETRAIN: retrain,
    Action.TRAIN: retrain,
    Action.SEARCH: retrain,
    Action.MEASURE: measuring.measure,
    Action.COMPARE: measuring.compare,
    Action.ACTIVATE: activating.activate,
}


class Command(BaseCommand):
    help = "Part of the training worker. To train a model, use retrain."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job_id", type=int)
        parser.add_argument("attempt", type=int, nargs="?", default=0)

    def handle(self, *args: Any, job_id: int, attempt: int, **options: Any) -> None:
        job = TrainingJob.objects.running().filter(pk=job_id, restarts=attempt).first()
        if job is None:
            return  # It was cancelled or restarted while this process began.
        job.attempt = attempt
        try:
            WORK[Action(job.action)](job)
        except InputError as error:
            job.fail(str(error))
