"""The real `readassist serve`, for tests and benchmarks."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import psutil

DEVELOPER_VARIABLES = (
    *("DATABASE_URL", "BROKER_URL", "CELERY_BROKER_URL", "DJANGO_SETTINGS_MODULE"),
    *("READASSIST_URL", "READASSIST_STORAGE_URL"),
)


class Site:
    """A site with its data in `home`, or in a temporary folder that lasts as long as it does."""

    def __init__(self, home: Path | None = None, env: dict[str, str] | None = None) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="readassist-site-")
        self._log = Path(self._scratch.name) / "output"
        self._log.touch()
        self.home = home or Path(self._scratch.name) / "data folder"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {k: v for k, v in os.environ.items() if k not in DEVELOPER_VARIABLES}
        # Most tests have no use for the half a minute that the encoder spends on the samples.
        own = {"READASSIST_HOME": str(self.home), "READASSIST_ENCODER": "off"}
        own["READASSIST_GLOSSES_URL"] = own["READASSIST_WIKINEWS_URL"] = "off"
        self.env = {**inherited, **own, **(env or {})}
        self.process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> "Site":
        return self.start()

    def __exit__(self, *exception: object) -> None:
        self.stop()

    @property
    def output(self) -> str:
        """All that `serve` has printed so far."""
        return self._log.read_text(errors="replace")

    def start(self, timeout: float = 180) -> "Site":
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                command("serve", "--port", self.port),
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        deadline = time.monotonic() + timeout
        while self.health() != 200:
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(f"The site did not start:\n{self.output}")
            time.sleep(0.05)
        return self

    def stop(self) -> None:
        if self.process:
            self.process.terminate()
            self.process.wait(60)

    def run(self, *args: object, input: str = "") -> subprocess.CompletedProcess[str]:
        """Run a command on this site's data, whether or not it is being served."""
        return subprocess.run(
            command(*args), env=self.env, input=input, capture_output=True, text=True, timeout=900
        )

    def health(self) -> int | None:
        """The status of /healthz, or None when nothing answers."""
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=10)) as connection:
            try:
                connection.request("GET", "/healthz")
                return connection.getresponse().status
            except (OSError, HTTPException):
                return None

    def children(self) -> dict[str, psutil.Process]:
        """Living processes by role: web, short, training, scheduler and postgres."""
        assert self.process, "The site has not been started."
        found = {}
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error):
                match child.cmdline():
                    case [*_, "readassist", "web", "--port", _]:
                        found["web"] = child
                    case [*_, "readassist", "worker", role] | [*_, "readassist", role]:
                        found[role] = child
        with suppress(OSError, IndexError, psutil.Error):
            pid = (self.home / "postgres/data/postmaster.pid").read_text().split()[0]
            found["postgres"] = psutil.Process(int(pid))
        return found


def command(*args: object) -> list[str]:
    return [sys.executable, "-m", "readassist", *map(str, args)]


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
