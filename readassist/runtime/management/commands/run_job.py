import os
import sys
import threading
import time
from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

from django.core.management import BaseCommand
from django.db import OperationalError

from predictors.ml import hub
from readassist.runtime import runner
from readassist.runtime.jobs import Job, kinds
from readassist.runtime.models import JobState


class Command(BaseCommand):
    help = "Part of a worker: run one job that it has claimed."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job_id", type=int)

    def handle(self, *, job_id: int, **options: Any) -> None:
        os.umask(0o077)  # Its files hold what is in the log, and the data folder may be open.
        state = JobState.objects.unfailed().filter(pk=job_id).first()
        if state is None:
            return  # It was cancelled while this process began.
        job = kinds()[state.kind](state.key)
        threading.Thread(target=_keep_saving, args=[state, job], daemon=True).start()
        try:
            # Somebody may be waiting for a job that is not usually run apart.
            with nullcontext() if job.lane.niceness else hub.cache_only():
                runner.execute(state, job)
        except OperationalError:
            sys.exit(os.EX_TEMPFAIL)


def _keep_saving(state: JobState, job: Job) -> None:
    while True:
        time.sleep(runner.TICK_SECONDS)
        runner.save_progress(state, job)
