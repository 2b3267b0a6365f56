from tests.support.simulation import write_simulated
from tests.support.site import Site


def test_retrain_brings_its_own_database_and_worker(tmp_path):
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
