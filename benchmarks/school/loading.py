"""A thousand learners on the site at once, by locust."""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from benchmarks.harness.learners import sessions_of
from tests.support.site import Site

LEARNERS, ARRIVALS_A_SECOND = 1000, 40


def under_load(site: Site, locust: Path, seconds: int, *, whole_page: bool) -> dict[str, Any]:
    """Times are round trips in milliseconds, counted once everyone has arrived."""
    from readassist.accounts.models import User
    from readassist.library.models import Article

    plan = {
        "sessions": sessions_of(list(User.objects.order_by("-pk")[:LEARNERS])),
        "articles": list(Article.objects.values_list("pk", flat=True)),
        "whole_page": whole_page,
    }
    ramp = LEARNERS // ARRIVALS_A_SECOND
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "plan.json").write_text(json.dumps(plan))
        command = [
            *(locust, "-m", "locust", "-f", Path(__file__).with_name("locustfile.py")),
            *("--headless", "--only-summary", "--reset-stats", "--loglevel", "ERROR"),
            *("--users", LEARNERS, "--spawn-rate", ARRIVALS_A_SECOND, "--host", site.url),
            *("--run-time", ramp + seconds, "--csv", "out"),
        ]
        env = os.environ | {"SCHOOL_PLAN": "plan.json"}
        arguments = list(map(str, command))
        with subprocess.Popen(arguments, cwd=folder, env=env, stdout=sys.stderr) as running:
            time.sleep(ramp)
            machine = _watch(site, running)
        with Path(folder, "out_stats.csv").open() as table:
            rows = list(csv.DictReader(table))
    columns = {"requests": "Request Count", "errors": "Failure Count", "p50": "50%", "p95": "95%"}
    times = {row["Name"]: {k: int(row[name]) for k, name in columns.items()} for row in rows}
    return {"locust_status": running.returncode, "all": times.pop("Aggregated"), **times, **machine}


def web_megabytes(site: Site) -> int:
    return int(max(each.memory_info().rss for each in site.children()["web"].children()) // 10**6)


def _watch(site: Site, locust: "subprocess.Popen[bytes]") -> dict[str, Any]:
    """The largest web process, and the cores that each part took, until locust ends."""
    parts = site.children() | {"locust": psutil.Process(locust.pid)}
    start, largest = time.monotonic(), 0
    first = latest = _cpu_seconds(parts)
    while locust.poll() is None:
        largest, latest = max(largest, web_megabytes(site)), latest | _cpu_seconds(parts)
        time.sleep(2)
    took = time.monotonic() - start
    cores = {name: round((latest[name] - first[name]) / took, 2) for name in parts}
    return {"web_mb": largest, "cores": cores}


def _cpu_seconds(parts: dict[str, psutil.Process]) -> Counter[str]:
    seconds: Counter[str] = Counter()
    for name, part in parts.items():
        with suppress(psutil.Error):
            seconds[name] = sum(sum(p.cpu_times()[:4]) for p in (part, *part.children(True)))
    return seconds
