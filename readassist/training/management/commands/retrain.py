import sys
import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from kombu.exceptions import OperationalError

from readassist.runtime.workers import worker_for, worker_running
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
        jobs.fail_abandoned()
        if TrainingJob.objects.unfinished().exists():
            self.stdout.write("An earlier job comes first.")
        job = TrainingJob.objects.create(kind=model or "", encoder=encoder)
        self.shown = 0
        try:
            # Should the worker go away, another is started. A job sent twice runs once.
            while job.finished_at is None:
                with worker_for("training"):
                    tasks.train.delay(job.pk)
                    self._follow(job)
        except OperationalError as error:
            job.fail(f"the queue cannot be reached ({error}).")
        finally:
            job.fail(jobs.INTERRUPTED)  # After Ctrl-C, the site's worker must not carry on.
            self._show_progress(job)
        if job.status == Status.FAILED:
            sys.exit(1)

    def _follow(self, job: TrainingJob) -> None:
        while job.finished_at is None and worker_running("training"):
            time.sleep(_POLL_SECONDS)
            jobs.fail_abandoned()
            self._show_progress(job)

    def _show_progress(self, job: TrainingJob) -> None:
        job.refresh_from_db()
        self.stdout.write(job.log[self.shown :], ending="")
        self.stdout.flush()
        self.shown = len(job.log)
