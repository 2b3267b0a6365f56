from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from predictors.errors import InputError
from readassist.training.models import Status, TrainingJob
from readassist.training.retraining import retrain


class Command(BaseCommand):
    help = "Part of the training worker. To train a model, use retrain."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job_id", type=int)

    def handle(self, *args: Any, job_id: int, **options: Any) -> None:
        job = TrainingJob.objects.get(pk=job_id, status=Status.RUNNING)
        try:
            retrain(job)
        except InputError as error:
            job.fail(str(error))
