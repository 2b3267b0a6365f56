"""Two web servers and two scoring workers, each with its own data folder, on shared servers."""

import json
import re
import subprocess

import pytest

from tests.runtime.probing import eventually
from tests.support.crowd import UNSCORED, Browser, Crowd, queries_on, write_articles
from tests.support.simulation import write_simulated
from tests.support.site import Site, command

METRICS_TOKEN = "m" * 20
FIVE_READ = """
from django.test.utils import setup_test_environment
from readassist.library.models import Article
from tests.support.log import Reader, make_user
setup_test_environment()
for number in range(5):
    reader = Reader(make_user(f"volunteer{number}", research=True), Article.objects.get(pk=1))
    reader.read(*[token.text for token in reader.tokens if token.content][:5])
"""


@pytest.fixture
def machine(database_url, redis, s3, tmp_path):
    """Makes a machine with a data folder of its own, and starts a command on it if given one."""
    shared = s3[0] | {"DATABASE_URL": database_url, "BROKER_URL": redis.url}
    shared |= {"READASSIST_SECRET_KEY": "0123456789" * 5, "READASSIST_LOG": "json"}
    started = []

    def make(*arguments):
        site = Site(env=shared | {"READASSIST_METRICS_TOKEN": METRICS_TOKEN})
        if arguments:
            port = ["--port", site.port] if arguments == ("web",) else []
            with (tmp_path / "log").open("ab") as log:
                own = command(*arguments, *port)
                site.process = subprocess.Popen(own, env=site.env, stderr=log)
            started.append(site)
        return site

    yield make
    for site in started:
        site.process.terminate()
    for site in started:
        site.process.wait(60)


def test_a_promotion_and_an_export_outlast_a_killed_worker(machine, s3, tmp_path):
    operator = machine()
    sql = queries_on(operator)
    operator.run("prepare").check_returncode()
    webs = [machine("web"), machine("web")]
    workers = [machine("worker", "short"), machine("worker", "short")]
    trainer, _ = machine("worker", "training"), machine("scheduler")
    pool = write_simulated(tmp_path / "pool.jsonl", learners=100)
    operator.run("import_dlu", pool, "--dataset", "pool").check_returncode()
    operator.run("activate_model", "frequency").check_returncode()
    assert eventually(lambda: [web.health() for web in webs] == [200, 200], 120)
    ports = [web.port for web in webs]

    with Crowd(ports, size=2) as crowd:
        assert "Promoted version" in operator.run("retrain", "--model", "words").stdout
        assert any(re.fullmatch(r"site/models/\w+/manifest.json", key) for key in s3[1]())
        news = write_articles(tmp_path / "news.csv", "grain", 100)
        with subprocess.Popen(command("import_articles", news), env=operator.env):
            assert eventually(lambda: sql("SELECT FROM library_article OFFSET 30"), 120)
            workers[0].process.kill()
        assert eventually(lambda: sql(UNSCORED) == [(0,)], 120)
    crowd.check_log(sql)
    assert crowd.failures == []

    webs[0].run("shell", input=FIVE_READ).check_returncode()
    head = Browser(ports, "researcher")
    sql("UPDATE accounts_user SET role = 'administrator' WHERE username = 'researcher' RETURNING 1")
    assert head.ask("/research/", {"level": "B1"})[0] == 302
    assert eventually(lambda: "Download the bundle" in head.ask("/research/")[1], 120)
    assert head.ask("/research/exports/1.zip")[1].startswith("PK")
    assert sum(key.startswith("site/exports/") for key in s3[1]()) == 1
    assert not any((each.home / "files").exists() for each in (*webs, *workers, trainer))

    examined = operator.run("doctor")
    assert examined.returncode == 0, examined.stdout
    assert re.search(r"Workers: short +1 running, on \S+ \(.+\)", examined.stdout)
    _, metrics = head.ask("/metrics", Authorization=f"Bearer {METRICS_TOKEN}")
    assert 'readassist_processes{role="short"} 1.0' in metrics
    assert re.search(r'_seconds_count\{status="200",view="look-up"\} [1-9]', metrics)
    lines = map(json.loads, (tmp_path / "log").read_text().splitlines())
    assert [line for line in lines if line["level"] == "ERROR"] == []
