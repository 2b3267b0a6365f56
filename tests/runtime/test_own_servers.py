"""DATABASE_URL and BROKER_URL, against servers that the tests start."""

import shutil
import subprocess
import time
from urllib.parse import quote

import psycopg
import pytest

from readassist.runtime.home import socket_folder
from readassist.runtime.postgres import EmbeddedPostgres
from tests.runtime.probing import ProbeSite, eventually
from tests.support.site import free_port


@pytest.fixture(scope="module")
def elsewhere(tmp_path_factory):
    return tmp_path_factory.mktemp("elsewhere")


@pytest.fixture(scope="module")
def database_url(elsewhere):
    """An account without special rights, with names that need quoting."""
    host = str(socket_folder(elsewhere))
    with EmbeddedPostgres(elsewhere).in_use():
        with psycopg.connect(host=host, user="readassist", dbname="postgres") as admin:
            admin.autocommit = True
            admin.execute('CREATE USER "the site"')
            admin.execute('CREATE DATABASE "its data" OWNER "the site"')
        yield f"postgresql://the%20site:a%20b%27c@/its%20data?host={quote(host)}"


@pytest.fixture
def redis(tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    server = Redis(tmp_path)
    yield server.start()
    server.stop()


class Redis:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        arguments = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(arguments, cwd=self.folder, stdout=subprocess.PIPE)
        assert any(b"Ready to accept" in line for line in self.process.stdout)
        return self

    def stop(self):
        self.process.terminate()
        self.process.communicate()


def test_the_site_and_its_queue_run_on_your_postgres(database_url):
    with ProbeSite(DATABASE_URL=database_url) as site:
        site.get("/send/note/hello")
        assert eventually(site.notes) == ["hello"]
        assert site.probe("sql", "SELECT current_database()") == "its data"
        assert not (site.home / "postgres").exists()


def test_redis_carries_tasks_and_may_restart(database_url, redis):
    with ProbeSite(DATABASE_URL=database_url, BROKER_URL=redis.url) as site:
        site.get("/send/note/before")
        assert eventually(site.notes) == ["before"]
        redis.stop()

        started = time.monotonic()
        assert site.get("/send/note/lost") == 200
        assert time.monotonic() - started < 3
        assert site.run("probe", "send", 100).stderr.count("The queue is unreachable") == 1
        assert "Cannot reach the task queue" in site.run("probe", "borrow", "short").stderr

        redis.start()
        site.probe("send", 1)
        assert eventually(lambda: site.notes() == ["before", "sent 0"])


def test_healthz_follows_a_database_that_goes_away_and_comes_back(tmp_path):
    postgres = EmbeddedPostgres(tmp_path)
    url = f"postgresql://readassist@/postgres?host={socket_folder(tmp_path)}"
    site = ProbeSite(DATABASE_URL=url)
    try:
        with postgres.in_use():
            site.start()
        assert site.health() == 503
        refusal = site.run("probe", "sql", "SELECT 1").stderr
        assert refusal.startswith("Error: Cannot use the database in DATABASE_URL")
        with postgres.in_use():
            assert eventually(lambda: site.health() == 200, seconds=10)
            site.get("/send/note/back")
            assert eventually(site.notes) == ["back"]
            site.stop()
    finally:
        site.stop()
