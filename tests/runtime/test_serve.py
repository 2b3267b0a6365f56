"""One running site, and the failures that it must survive."""

import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from readassist.runtime.home import socket_folder
from tests.runtime.probing import ProbeSite, eventually, living
from tests.support.site import free_port


@pytest.fixture(scope="module")
def site():
    with ProbeSite() as site:
        yield site


def test_it_starts_every_part_quietly(site):
    assert eventually(lambda: "is ready" in site.output)
    starting, ready = site.output.splitlines()
    assert starting == f"Starting {site.url} with 7 migrated models"
    assert site.url in ready
    assert set(site.children()) == {"web", "short", "training", "scheduler", "postgres"}
    assert eventually(lambda: site.children()["training"].nice() > site.children()["web"].nice())


def test_only_the_web_server_listens_and_only_on_loopback(site):
    connections = []
    for process in site.processes():
        with suppress(psutil.NoSuchProcess):  # PostgreSQL's backends come and go.
            connections += process.net_connections("inet")
    listening = {tuple(c.laddr) for c in connections if c.status == psutil.CONN_LISTEN}
    assert listening == {("127.0.0.1", site.port)}


def test_the_data_and_the_socket_are_private(site):
    for folder in (site.home / "postgres/data", socket_folder(site.home)):
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_errors_are_logged_and_visits_are_not(site):
    assert (site.get("/missing"), site.get("/broken")) == (404, 500)
    assert "ZeroDivisionError" in site.output
    assert "/missing" not in site.output


def test_a_second_serve_on_the_same_data_is_refused(site):
    result = site.run("serve", "--port", free_port())
    assert result.returncode == 1
    assert "already serving the data" in result.stderr
    assert site.health() == 200


def test_a_port_in_use_is_refused_before_anything_starts(site):
    other = ProbeSite()
    result = other.run("serve", "--port", site.port)
    assert result.returncode == 1
    assert f"port {site.port}: Address already in use" in result.stderr
    assert not (other.home / "postgres").exists()


def test_commands_use_the_running_database_and_workers(site):
    assert eventually(lambda: site.probe("running", "training") == "True")
    result = site.run("probe", "send", 2)
    assert result.stderr == ""
    assert eventually(lambda: {"sent 0", "sent 1"} <= set(site.notes()))


def test_training_blocks_no_short_task_and_its_child_dies_with_the_worker(site):
    site.get("/send/train/600")
    assert eventually(lambda: "holding True" in site.notes())
    site.get("/send/note/meanwhile")
    assert eventually(lambda: "meanwhile" in site.notes())
    worker = site.children()["training"]
    children = worker.children()
    assert len(children) == 1
    worker.kill()
    assert eventually(lambda: not living(children))
    assert eventually(lambda: site.children().get("training") not in (None, worker))


def test_killed_children_are_restarted(site):
    roles = ["web", "short", "scheduler"]
    before = site.children()
    web_processes = before["web"].children()
    for role in roles:
        before[role].kill()
    assert eventually(lambda: not living(web_processes))
    assert eventually(lambda: all(site.children().get(r) not in (None, before[r]) for r in roles))
    assert eventually(lambda: site.health() == 200)
    site.get("/send/note/again")
    assert eventually(lambda: "again" in site.notes())


def test_everything_works_as_soon_as_a_killed_postgres_is_back(site):
    site.probe("sql", "CREATE TABLE kept AS SELECT 42")
    assert set(many_queries(site)) == {200}  # Fills the pools with connections that will die.
    site.children()["postgres"].kill()
    assert eventually(lambda: "PostgreSQL has stopped" in site.output)
    assert site.probe("sql", "SELECT * FROM kept") == "42"
    assert set(many_queries(site)) == {200}
    site.get("/send/note/recovered")
    assert eventually(lambda: "recovered" in site.notes())
    assert eventually(lambda: site.probe("running", "short") == "True")


def test_a_deleted_socket_is_made_again(site):
    before = site.children()["postgres"]
    shutil.rmtree(socket_folder(site.home))
    assert eventually(lambda: site.children().get("postgres") not in (None, before))
    assert eventually(lambda: site.health() == 200)


def many_queries(site):
    with ThreadPoolExecutor(16) as threads:
        return list(threads.map(site.get, ["/slow"] * 16))
