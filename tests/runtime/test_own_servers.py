"""DATABASE_URL and BROKER_URL, against servers that the tests start."""

import time

from readassist.runtime.home import socket_folder
from readassist.runtime.postgres import EmbeddedPostgres
from tests.runtime.probing import ProbeSite, eventually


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

        redis.start()
        site.probe("send", 1)
        # The first comes again if Redis stopped before the worker had acknowledged it.
        assert eventually(lambda: set(site.notes()) == {"before", "sent 0"}), site.notes()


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
