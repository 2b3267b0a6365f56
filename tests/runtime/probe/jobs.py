import os
import signal
import time
from datetime import timedelta

from django.conf import settings
from django.contrib.contenttypes.models import ContentType

from readassist.runtime.jobs import BULK, NETWORK, Job
from tests.runtime.probe.tasks import note


class Hold(Job):
    """Lasts until the file `release` exists."""

    schedule = None

    def run(self):
        note(f"begin {self.key}")
        while not (settings.HOME / "release").exists():
            self.report(1, 2)
            time.sleep(0.05)
        note(f"end {self.key}")

    def fail(self, problem):
        note(f"failed {self.key}: {problem}")

    def clean_up(self):
        note(f"cleaned {self.key}")


class Fetch(Hold):
    lane = NETWORK


class Apart(Hold):
    lane = BULK


class Slow(Hold):
    time_limit = timedelta(seconds=1)

    def report(self, done, total):
        pass


class Crash(Hold):
    def run(self):
        note(f"crash in {os.getpid()}")
        os.kill(os.getpid(), signal.SIGKILL)


class Note(Job):
    schedule = 0.2 if os.environ.get("PROBE_TICKS") else None

    def run(self):
        note(self.key or "tick")


def greet(base_url, say):
    say(f"Starting {base_url} with {ContentType.objects.count()} migrated models")
