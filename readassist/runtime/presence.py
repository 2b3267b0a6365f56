"""Which workers and schedulers are running, on any machine. Each holds a lock for life."""

import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from datetime import datetime

import psycopg

from readassist.runtime import locks
from readassist.runtime.backend.base import has_hung_up

SCHEDULER = "scheduler"
_ASK_TORCH = "from predictors.encoders.devices import name_of_device; print(name_of_device())"


def show(role: str) -> None:
    """Show this process as running for as long as it lives. `role` is a queue, or `SCHEDULER`."""
    threading.Thread(target=_hold, args=[role], name="presence", daemon=True).start()


def present(role: str) -> list[str]:
    """List the machine and the device of each running process of a role."""
    return locks.holders(_lock(role))


def started(role: str) -> dict[str, datetime]:
    """Return, for each machine with a process of this role, when its newest began."""
    found = sorted((began, name) for name, began in locks.sessions(_lock(role)) if began)
    return {name.partition(" ")[0]: began for began, name in found}


def machine(hostname: str) -> str:
    """Shorten a host name for showing, which leaves room for its device."""
    return hostname[:24]


def _hold(role: str) -> None:
    """Take the lock again whenever Postgres has restarted."""
    name, device = machine(socket.gethostname()), None
    while True:
        with suppress(psycopg.OperationalError), locks.connect() as session:
            session.execute("SELECT pg_advisory_lock_shared(%s)", [locks.key(_lock(role))])
            device = device or ("" if role == SCHEDULER else f" ({_device()})")
            session.execute("SELECT set_config('application_name', %s, false)", [name + device])
            has_hung_up(session.fileno(), wait=True)
        time.sleep(0.2)


def _device() -> str:
    """Importing torch takes seconds and a lot of memory, so a child does, if a GPU may be here."""
    if not (shutil.which("nvidia-smi") or shutil.which("rocm-smi") or sys.platform == "darwin"):
        return "CPU"
    asked = subprocess.run([sys.executable, "-P", "-c", _ASK_TORCH], capture_output=True, text=True)
    return asked.stdout.strip() or "CPU"


def _lock(role: str) -> str:
    return f"worker:{role}"
