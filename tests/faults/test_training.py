"""Trainings that are killed or begun together, and a model whose file is damaged."""

import subprocess
import time

import pytest

from tests.runtime.probing import eventually, living
from tests.support.crowd import UNSCORED, Browser, queries_on, write_articles
from tests.support.simulation import write_simulated
from tests.support.site import Site, command

ACTIVE = "SELECT kind FROM scoring_modelversion WHERE is_active"
JOBS = "SELECT status FROM training_trainingjob ORDER BY id"


@pytest.fixture
def site(tmp_path):
    with Site() as site:
        pool = write_simulated(tmp_path / "pool.jsonl", learners=100)
        site.run("import_dlu", pool, "--dataset", "pool").check_returncode()
        site.run("activate_model", "frequency").check_returncode()
        yield site


def retrain(site):
    arguments = command("retrain", "--model", "words")
    return subprocess.Popen(arguments, env=site.env, stdout=subprocess.PIPE, text=True)


def test_a_kill_then_two_at_once_then_a_damaged_file(site, tmp_path):
    sql = queries_on(site)
    with retrain(site) as interrupted:
        assert any("Training words" in line for line in interrupted.stdout)
        worker = site.children()["training"]
        job_processes = worker.children(recursive=True)
        worker.kill()
        assert "interrupted" in interrupted.stdout.read()
    assert eventually(lambda: not living(job_processes))
    assert (interrupted.returncode, sql(ACTIVE), sql(JOBS)) == (1, [("frequency",)], [("failed",)])

    with retrain(site) as first, retrain(site) as second:
        while first.poll() is None or second.poll() is None:
            assert sql(JOBS).count(("running",)) <= 1
            time.sleep(0.2)
    assert sorted(sql(JOBS)) == [("failed",), ("promoted",), ("rejected",)]
    assert sql(ACTIVE) == [("words",)]

    weights = max(site.home.glob("files/models/*/*"), key=lambda path: path.stat().st_size)
    weights.write_bytes(weights.read_bytes()[:-100])
    (worker := site.children()["short"]).kill()  # It may have loaded the model while it was whole.
    assert eventually(lambda: site.children().get("short") not in (None, worker))
    site.run("import_articles", write_articles(tmp_path / "news.csv", "grain", 1))
    assert eventually(lambda: "the shipped model stands in" in site.output, 90)
    status, page = Browser([site.port], "ana").ask("/articles/13/")
    assert (status, "curbed" in page, sql(UNSCORED)) == (200, True, [(1,)])
    examined = site.run("doctor")
    assert (examined.returncode, weights.name in examined.stdout) == (1, True), examined.stdout


def test_two_at_once_on_a_stopped_site_both_finish(tmp_path):
    site, pool = Site(), write_simulated(tmp_path / "pool.jsonl", learners=100)
    site.run("import_dlu", pool, "--dataset", "pool").check_returncode()
    with retrain(site) as first, retrain(site) as second:
        outputs = [each.communicate()[0] for each in (first, second)]
    assert (first.returncode, second.returncode) == (0, 0), outputs
