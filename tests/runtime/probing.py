"""Helpers for tests that run real processes on the probe site."""

import time
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import psutil

from tests.support.site import Site

PROBE = {
    "DJANGO_SETTINGS_MODULE": "tests.runtime.probe.settings",
    "PYTHONPATH": str(Path(__file__).parents[2]),
}


class ProbeSite(Site):
    def __init__(self, home=None, **env):
        super().__init__(home, {**PROBE, **env})

    def get(self, path):
        try:
            with build_opener(ProxyHandler({})).open(self.url + path, timeout=20) as response:
                return response.status
        except HTTPError as error:
            return error.code

    def probe(self, *args):
        result = self.run("probe", *args)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def notes(self):
        """What the probe's tasks have written."""
        path = self.home / "notes"
        return path.read_text().splitlines() if path.exists() else []

    def processes(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    @property
    def postgres_is_running(self):
        return (self.home / "postgres/data/postmaster.pid").exists()


def eventually(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return result


def living(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found
