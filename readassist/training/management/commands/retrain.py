import sys
import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from kombu.exceptions import OperationalError

from readassist.runtime.workers import worker_for
from readassist.training import jobs, tasks
from readassist.training.models import Status, TrainingJob

_POLL_SECONDS = 0.5


class Command(BaseCommand):
    help = "Train a model on the log, and make it the active one if it is clearly better."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--model",
            choices=["words", "contextual"],
            help="default: contextual, or words where no encoder can be had",
        )
        parser.add_argument("--encoder", default="", help="a Hugging Face model's name or folder")

    def handle(self, *args: Any, model: str | None, encoder: str, **options: Any) -> None:
        if encoder and model == "words":
            raise CommandError("--encoder is for --model contextual.")
        if encoder and Path(encoder).is_dir():
            encoder = str(Path(encoder).resolve())  # The worker has another working folder.
        with worker_for("training"):
            if TrainingJob.objects.unfinished().exists():
                self.stdout.write("This job will start when the one before it ends.")
            job = TrainingJob.objects.create(kind=model or "", encoder=encoder)
            try:
                tasks.train.delay(job.pk)
            except OperationalError as error:
                job.fail(f"the queue cannot be reached ({error}).")
            self._follow(job)
        if job.status == Status.FAILED:
            sys.exit(1)

    def _follow(self, job: TrainingJob) -> None:
        shown = 0
        while True:
            job.refresh_from_db()
            self.stdout.write(job.log[shown:], ending="")
            self.stdout.flush()
            shown = len(job.log)
            if job.finished_at is not None:
                return
            time.sleep(_POLL_SECONDS)
            jobs.fail_abandoned()
