import sys
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from predictors import commands
from predictors.errors import InputError
from predictors.lookup import KINDS, check_options
from readassist.runtime import processes, runner
from readassist.runtime.workers import worker_running
from readassist.training import jobs
from readassist.training.models import DEFAULT_KIND, FOLDER_OPTIONS, Status, TrainingJob


class Command(BaseCommand):
    help = "Train a model on the log, and make it the active one if it is clearly better."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--model",
            choices=KINDS,
            help=f"default: {DEFAULT_KIND}, or words where no encoder can be had",
        )
        commands.add_training_options(parser)
        parser.add_argument(
            "--keep", action="store_true", help="store the model as a version even if it loses"
        )

    def handle(self, *args: Any, model: str | None, keep: bool, **given: Any) -> None:
        try:
            options = commands.read_training_options(Namespace(**given))
            check_options(model or DEFAULT_KIND, **options)
        except InputError as error:
            raise CommandError(error) from None
        runner.recover()
        earlier = TrainingJob.objects.unfinished()
        if (earlier if worker_running("training") else earlier.running()).exists():
            self.stdout.write("An earlier job comes first.")
        fields = {"kind": model or "", "options": _for_worker(options), "keep": keep}
        self._see_through(TrainingJob.objects.create(**fields))

    def _see_through(self, job: TrainingJob) -> None:
        self.shown = 0
        processes.bind_children()
        try:
            jobs.Train.submit(job.pk)
            while job.finished_at is None:
                # With no worker, do this job alone: one started for it would take others too.
                state = None if worker_running("training") else jobs.Train.progress_of(job.pk)
                if not (state and runner.run(state, each_tick=lambda: self._show_progress(job))):
                    time.sleep(runner.TICK_SECONDS)
                    runner.recover()
                self._show_progress(job)
        finally:
            job.fail(jobs.INTERRUPTED)  # After Ctrl-C, the site's worker must not carry on.
            self._show_progress(job)
        if job.status == Status.FAILED:
            sys.exit(1)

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
