import os
import signal
import subprocess
import sys

from celery import shared_task
from django.conf import settings


@shared_task
def note(text):
    with (settings.HOME / "notes").open("a") as notes:
        print(text, file=notes)


@shared_task
def train(seconds):
    note("training")
    subprocess.run([sys.executable, "-m", "readassist", "probe", "hold", str(seconds)], check=True)
    note("trained")


@shared_task
def crash(how):
    note(f"crash by {how}")
    if how == "signal":
        os.kill(os.getpid(), signal.SIGKILL)
    raise ValueError("what a learner wrote")
