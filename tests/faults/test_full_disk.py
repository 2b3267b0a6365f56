import subprocess
from contextlib import suppress

import pytest

from tests.runtime.probing import eventually
from tests.support.crowd import Crowd, queries_on
from tests.support.site import Site


@pytest.fixture
def small_disk(tmp_path):
    mounting = ["mount", "-t", "tmpfs", "-o", "size=600m", "tmpfs", tmp_path]
    if subprocess.run(mounting, capture_output=True).returncode:
        pytest.skip("this user cannot mount a small disk")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_clicks_are_refused_on_a_full_disk_and_saved_once_there_is_room(small_disk):
    with Site(small_disk / "data") as site:
        with Crowd([site.port]) as crowd:
            with suppress(OSError), (small_disk / "filler").open("wb", buffering=0) as filler:
                while filler.write(bytes(2**20)):
                    pass
            assert eventually(lambda: 503 in crowd.failures, 120)
            assert "No space left" in site.output
            (small_disk / "filler").unlink()
            crowd.gets_through()
        crowd.check_log(queries_on(site))
        assert eventually(lambda: site.run("doctor").returncode == 0, 90), site.run("doctor").stdout
