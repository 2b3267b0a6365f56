"""A whole school on this machine: python -m benchmarks.school DATA

DATA holds wikinews/ and glosses/. It prints a JSON line for each part, and exits with 1 if any is
over its budget. The full site takes about 6 GB of disk.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.harness.sites import attach, python_with
from benchmarks.school import building, visits
from benchmarks.school.loading import under_load, web_megabytes
from tests.support.site import Site, command

MOST_MS, MOST_MS_WHEN_BUSY, MOST_CLASS_SECONDS, MOST_WEB_MB = 100, 250, 5, 250

# What was measured, and whether that is within its budget.
Result = tuple[dict[str, Any], bool]


class School:
    def __init__(self, site: Site, locust: Path, seconds: int) -> None:
        self.site, self.locust, self.seconds = site, locust, seconds

    def alone(self) -> Result:
        from readassist.accounts.models import User

        keenest, usual = User.objects.order_by("pk")[:2]
        visits.alone(self.site, usual)  # A process compiles its templates and queries once.
        times = {"usual": usual, "keenest": keenest}
        found = {name: visits.alone(self.site, learner) for name, learner in times.items()}
        return found | {"web_mb": (size := web_megabytes(self.site))}, size < MOST_WEB_MB

    def arrival(self) -> Result:
        runs = [visits.class_arrives(self.site) for _ in range(3)]
        return {"seconds": runs}, max(runs) < MOST_CLASS_SECONDS

    def load(self, most_ms: int = MOST_MS, whole_page: bool = False) -> Result:
        found = under_load(self.site, self.locust, self.seconds, whole_page=whole_page)
        is_quick = all(found[name]["p95"] < most_ms for name in ("click", "open", "all"))
        return found, is_quick and not found["locust_status"] and found["web_mb"] < MOST_WEB_MB

    def whole_page(self) -> Result:
        """With all else that a browser would ask for: clouds, progress, finishing, the library."""
        return self.load(MOST_MS_WHEN_BUSY, whole_page=True)

    def retraining(self) -> Result:
        arguments = command("retrain")
        with subprocess.Popen(arguments, env=self.site.env, stdout=subprocess.PIPE) as training:
            found, is_met = self.load(MOST_MS_WHEN_BUSY)
            is_running = training.poll() is None
            training.terminate()
            log = training.communicate()[0].decode().splitlines()
        return found | {"trained_throughout": is_running, "reached": log[-2]}, is_met and is_running

    def promotion(self) -> Result:
        """A new version goes live, while a learner keeps opening articles."""
        from readassist.accounts.models import User
        from readassist.annotations import model_versions, scoring
        from readassist.annotations.models import ModelVersion

        model = model_versions.store(model_versions.built_in_model("default"), None)
        start, seconds, visitor = time.monotonic(), dict[str, int](), User.objects.order_by("pk")[1]
        arguments, slowest = command("activate_model", model.pk), 0.0
        with subprocess.Popen(arguments, env=self.site.env, stdout=subprocess.DEVNULL) as rollout:
            while rollout.poll() is None:
                if not seconds and ModelVersion.objects.get(pk=model.pk).is_active:
                    seconds = {"active_after": round(time.monotonic() - start)}
                    seconds["scored_first"] = model.scores.count()
                slowest = max(slowest, visits.alone(self.site, visitor)["open"])
                time.sleep(10)
        while scoring.unscored(model).exists():
            time.sleep(1)
        seconds |= {"all_after": round(time.monotonic() - start), "all": model.scores.count()}
        return seconds | {"slowest_median_open": slowest}, slowest < MOST_MS


PARTS: dict[str, Callable[[School], Result]] = {
    each.__name__: each
    for each in (
        *(School.alone, School.arrival, School.load),
        *(School.whole_page, School.retraining, School.promotion),
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--share", type=float, default=1, help="of the full size, such as 0.1")
    parser.add_argument("--home", type=Path, help="keep the site here, or use the one that is here")
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
    parser.add_argument("--seconds", type=int, default=180, help="of each load")
    parser.add_argument("--locust", type=Path, help="a Python that has it; default: install it")
    options = parser.parse_args()
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (8192, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    )
    is_new, missed = not (options.home and options.home.exists()), False
    site = Site(options.home, {"READASSIST_BACKUPS": "off"})
    with tempfile.TemporaryDirectory() as folder, site:
        locust = options.locust or python_with("locust==2.*", Path(folder))
        attach(site)
        if is_new:
            building.fill(site, options.data, options.share)
        for name in options.part or PARTS:
            found, is_met = PARTS[name](School(site, locust, options.seconds))
            print(json.dumps({"part": name, "met": is_met, **found}), flush=True)
            missed |= not is_met
    sys.exit(missed)


if __name__ == "__main__":
    main()
