"""The job runner, on a real site with real workers."""

import subprocess

import pytest

from tests.runtime.probing import ProbeSite, eventually
from tests.support.site import command


@pytest.fixture(scope="module")
def serving():
    with ProbeSite() as site:
        yield site


@pytest.fixture
def site(serving):
    yield serving
    serving.get("/jobs/cancel")
    for name in ("release", "notes"):
        (serving.home / name).unlink(missing_ok=True)


def noted(site, *lines):
    return eventually(lambda: set(lines) <= set(site.notes()), 90)


def short_worker(site):
    [worker] = [each for each in site.processes() if each.cmdline()[-2:] == ["worker", "short"]]
    return worker


def test_nobody_waits_behind_another_persons_jobs_or_the_network(site):
    for number in range(6):
        site.get(f"/jobs/Hold/long{number}/ana")
        site.get(f"/jobs/Fetch/silent{number}/tom")
    assert noted(site, "begin long0", "begin silent2")
    site.get("/jobs/Note/quick/bob")
    assert noted(site, "quick")
    assert sum(line.startswith("begin") for line in site.notes()) == 4
    (site.home / "release").touch()
    assert noted(site, "end long5", "end silent5")
    assert [line for line in site.notes() if "begin long" in line] == [
        f"begin long{number}" for number in range(6)
    ]


@pytest.mark.parametrize("kind", ["Hold", "Apart"])
def test_a_running_job_shows_its_progress_and_can_be_cancelled(site, kind):
    site.get(f"/jobs/{kind}/{kind}/ana")
    progress = f"SELECT max(done), max(total) FROM runtime_jobstate WHERE key = '{kind}'"
    assert eventually(lambda: site.probe("sql", progress) == "1 2")
    site.get("/jobs/cancel")
    assert noted(site, f"cleaned {kind}")
    assert not any(line.startswith(("end", "failed")) for line in site.notes())


def test_a_job_that_crashes_is_retried_apart_and_then_fails(site):
    site.get("/jobs/Hold/innocent/bob")
    assert noted(site, "begin innocent")
    first = short_worker(site).pid
    site.get("/jobs/Crash/guilty/ana")
    assert noted(site, "failed guilty: ")
    crashes = [int(line.split()[-1]) for line in site.notes() if line.startswith("crash")]
    assert (len(crashes), crashes[0]) == (2, first)
    (site.home / "release").touch()
    assert noted(site, "end innocent")


def test_restarts_are_not_crashes(site):
    site.get("/jobs/Hold/patient/ana")
    for starts in (1, 2, 3):
        assert eventually(lambda starts=starts: site.notes().count("begin patient") == starts, 90)
        if starts < 3:
            short_worker(site).terminate()
    (site.home / "release").touch()
    assert noted(site, "end patient")


def test_a_job_past_its_time_limit_fails_and_is_stopped(site):
    site.get("/jobs/Slow/late/ana")
    assert noted(site, "failed late: it ran past the limit of 0:00:01")
    assert eventually(lambda: "'worker short' ended" in site.output)
    site.get("/jobs/Note/afterwards/ana")
    assert noted(site, "afterwards")


def test_sweeps_do_not_pile_up_and_resume_with_the_worker():
    site = ProbeSite(PROBE_TICKS="five a second")

    def waiting():
        return int(site.probe("sql", "SELECT count(*) FROM runtime_jobstate"))

    started = [subprocess.Popen(command("scheduler"), env=site.env)]
    try:
        assert eventually(waiting)
        assert waiting() == 1  # Asking takes the time of several ticks.
        started.append(subprocess.Popen(command("worker", "short"), env=site.env))
        assert eventually(lambda: site.notes().count("tick") >= 3)
    finally:
        for process in started:
            process.terminate()
            process.wait()
