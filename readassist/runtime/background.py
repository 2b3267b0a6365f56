"""Commands that a worker starts and does not wait for. They end when the worker does."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from datetime import timedelta

# Below both workers, so that pages and training come first.
_NICENESS = 19


class Background:
    def __init__(self, *arguments: str, time_limit: timedelta) -> None:
        self._arguments, self._time_limit = arguments, time_limit
        self._process: subprocess.Popen[bytes] | None = None
        self._deadline = 0.0

    def start(self) -> None:
        self._deadline = time.monotonic() + self._time_limit.total_seconds()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "readassist", *self._arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
        with suppress(ProcessLookupError):
            os.setpriority(os.PRIO_PROCESS, self._process.pid, _NICENESS)

    def is_running(self) -> bool:
        """One that is past its time limit is killed."""
        if self._process is None:
            return False
        if time.monotonic() > self._deadline:
            self._process.kill()
        return self._process.poll() is None
