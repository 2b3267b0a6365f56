import sys
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from kombu.exceptions import OperationalError

from predictors.commands import training_options
from predictors.errors import InputError
from predictors.lookup import KINDS
from predictors.lookup.training import check_options
from readassist.runtime import processes
from readassist.runtime.workers import give_way, worker_running
from readassist.training import jobs, tasks
from readassist.training.models import DEFAULT_KIND, FOLDER_OPTIONS, Status, TrainingJob

_POLL_SECONDS = 0.5


class Command(BaseCommand):
    help = "Train a model on the log, and make it the active one if it is clearly better."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--model",
            choices=KINDS,
            help=f"default: {DEFAULT_KIND}, or words where no encoder can be had",
        )
        training_options.add_arguments(parser)
        parser.add_argument(
            "--keep", action="store_true", help="store the model as a version even if it loses"
        )

    def handle(self, *args: Any, model: str | None, keep: bool, **given: Any) -> None:
        try:
            options = training_options.read(Namespace(**given))
            check_options(model or DEFAULT_KIND, **options)
        except InputError as error:
            raise CommandError(error) from None
        jobs.fail_abandoned()
        earlier = TrainingJob.objects.unfinished()
        if (earlier if worker_running("training") else earlier.running()).exists():
            self.stdout.write("An earlier job comes first.")
        fields = {"kind": model or "", "options": _for_worker(options), "keep": keep}
        self._see_through(TrainingJob.objects.create(**fields))

    def _see_through(self, job: TrainingJob) -> None:
        self.shown = 0
        try:
            # A job that is begun twice runs once.
            while job.finished_at is None:
                if worker_running("training"):
                    tasks.train.delay(job.pk)
                    self._follow(job)
                else:
                    self._run_here(job)
        except OperationalError as error:
            job.fail(f"the queue cannot be reached ({error}).")
        finally:
            job.fail(jobs.INTERRUPTED)  # After Ctrl-C, the site's worker must not carry on.
            self._show_progress(job)
        if job.status == Status.FAILED:
            sys.exit(1)

    def _run_here(self, job: TrainingJob) -> None:
        """Do this job alone. A worker started for it would take others, and end under them."""
        give_way("training")
        processes.bind_children()
        jobs.run(job.pk, each_second=lambda: self._show_progress(job))
        self._show_progress(job)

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


def _for_worker(options: dict[str, Any]) -> dict[str, Any]:
    """With whole paths, since the worker has another working folder."""
    given = {name: value for name, value in options.items() if value}
    for name, value in given.items():
        if name in FOLDER_OPTIONS or (name == "encoder" and Path(value).is_dir()):
            given[name] = str(Path(value).resolve())
    return given
