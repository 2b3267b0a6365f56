"""Models travel between a data folder and a real S3 store."""

from readassist.operations.backups import archive
from tests.backups.make_stored_site import STORED
from tests.support.site import Site


def files_in(path):
    with archive.reading(path) as backup:
        return backup.manifest.files


def test_models_are_restored_to_a_bucket_and_backed_up_from_it(s3, backups):
    env, stored = s3
    site, first = Site(env=env), STORED / "first.zip"
    for options in ([], ["--overwrite"]):
        result = site.run("restore", first, *options)
        assert (result.returncode, result.stderr) == (0, "")
        assert sorted(stored()) == sorted(f"site/{name}" for name in files_in(first))
    (safety,) = backups.iterdir()
    assert files_in(safety) == files_in(first) != {}
    assert not (site.home / "files").exists()
