"""Child processes that end completely when asked to, and do not outlive their parent."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

PARENT_VARIABLE = "READASSIST_PARENT_PID"
GRACE_SECONDS = 5
ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Child:
    """A `readassist` command in a process group of its own, which its descendants share."""

    def __init__(self, *arguments: str, inherit: Sequence[int] = (), niceness: int = 0) -> None:
        self._process = subprocess.Popen(
            # -P keeps stray modules in the working directory from being imported.
            [sys.executable, "-P", "-m", "readassist", *arguments],
            env={**os.environ, PARENT_VARIABLE: str(os.getpid())},
            stdin=subprocess.DEVNULL,
            pass_fds=inherit,
            start_new_session=True,
        )
        if niceness:
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.pid, niceness)
                # Linux may share the cores among sessions first, by a niceness of their own.
                Path(f"/proc/{self._process.pid}/autogroup").write_text(str(niceness))

    def exit_code(self) -> int | None:
        return self._process.poll()

    def wait(self, timeout: float | None = None) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout)
        return self._process.returncode

    def send(self, number: signal.Signals) -> None:
        # macOS answers with a permission error when only zombies are left.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, number)


def stop(children: Iterable[Child], grace: float = GRACE_SECONDS) -> None:
    """Ask them all to end, and kill whatever is left after a short grace."""
    children = list(children)
    deadline = time.monotonic() + grace
    for child in children:
        child.send(signal.SIGTERM)
    for child in children:
        child.wait(max(0, deadline - time.monotonic()))
        child.send(signal.SIGKILL)
        child.wait()


def unwind_on_signals() -> None:
    """Turn every ending signal into KeyboardInterrupt, so that `finally` blocks run."""
    last = float("-inf")

    def interrupt(*_: object) -> None:
        nonlocal last
        # Signals often come in pairs, and the second must not cut the cleaning up short.
        if time.monotonic() - last > 1:
            last = time.monotonic()
            raise KeyboardInterrupt

    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    for number in ENDING_SIGNALS:
        if not (number == signal.SIGHUP and under_nohup):
            signal.signal(number, interrupt)


def ignore_signals() -> None:
    """Ignore signals in a process that is already ending, where one only prints a traceback."""
    for number in ENDING_SIGNALS:
        signal.signal(number, signal.SIG_IGN)


def bind_children() -> None:
    """Make any `readassist` command that this process starts end when this process does."""
    os.environ[PARENT_VARIABLE] = str(os.getpid())


def follow_parent() -> None:
    """End this process when its parent does, even by `kill -9`, if the parent asked for that."""
    if parent := os.environ.pop(PARENT_VARIABLE, None):
        threading.Thread(target=_end_after, args=[int(parent)], name="parent", daemon=True).start()


def _end_after(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    # 0 stands for the whole process group, which is ours to end only if we lead it.
    everything = 0 if os.getpgrp() == os.getpid() else os.getpid()
    os.kill(everything, signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os.kill(everything, signal.SIGKILL)
