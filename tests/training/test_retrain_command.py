import signal
import subprocess

import psutil

from readassist.runtime.postgres import EmbeddedPostgres
from tests.support.crowd import queries_on
from tests.support.simulation import write_simulated
from tests.support.site import Site, command


def test_retrain_needs_no_running_site(tmp_path):
    site = Site()
    empty = site.run("retrain")
    assert (empty.returncode, empty.stderr) == (0, "")
    assert "Too little data, so nothing changed" in empty.stdout

    site.run("import_dlu", write_simulated(tmp_path / "pool.jsonl", 100), "--dataset", "simulated")
    broken = site.run("retrain", "--encoder", tmp_path)
    assert broken.returncode == 1
    assert "Training failed, and nothing changed" in broken.stdout
    assert "Traceback" not in broken.stdout + broken.stderr
    assert not (site.home / "postgres/data/postmaster.pid").exists()


def test_ctrl_c_cancels_the_job_on_the_sites_own_worker(tmp_path):
    with Site() as site:
        pool = write_simulated(tmp_path / "pool.jsonl", 100)
        site.run("import_dlu", pool, "--dataset", "simulated")
        retrain = subprocess.Popen(command("retrain"), env=site.env, stdout=subprocess.PIPE)
        assert retrain.stdout.readline().startswith(b"To train on")
        training = site.children()["training"].children()
        retrain.send_signal(signal.SIGINT)
        assert b"nothing changed: it was interrupted" in retrain.communicate(timeout=90)[0]
        _, alive = psutil.wait_procs(training, timeout=30)
        assert training and not alive


def test_the_command_takes_no_job_that_it_would_abandon():
    site = Site()
    start = "from readassist.training.jobs import start; start('train', kind='words')"
    site.run("shell", "-c", start).check_returncode()
    with EmbeddedPostgres(site.home).in_use():
        site.run("retrain").check_returncode()
        jobs = queries_on(site)("SELECT action, status FROM training_trainingjob ORDER BY id")
    assert jobs == [("train", "queued"), ("retrain", "too-little-data")]
