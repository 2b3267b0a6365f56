"""Each process of a site is killed in turn, while learners click and articles come in."""

import subprocess
from contextlib import suppress

import psutil

from tests.runtime.probing import eventually, living
from tests.support.crowd import UNSCORED, Crowd, queries_on, write_articles
from tests.support.site import Site, command


def test_no_click_is_lost_no_article_unscored_and_no_process_left(redis, tmp_path):
    site, ever = Site(env={"BROKER_URL": redis.url}), set()
    sql = queries_on(site)

    def remember_processes():
        with suppress(psutil.Error):
            ever.update(psutil.Process(site.process.pid).children(recursive=True))

    def kill(role):
        remember_processes()
        (victim := site.children()[role]).kill()
        assert eventually(lambda: site.children().get(role) not in (None, victim))

    with site, Crowd([site.port]) as crowd:
        # Only a worker scores with any model but the shipped one.
        site.run("activate_model", "frequency").check_returncode()
        news = write_articles(tmp_path / "news.csv", "grain", 300)
        with subprocess.Popen(command("import_articles", news), env=site.env) as importing:
            assert eventually(lambda: sql("SELECT FROM library_article OFFSET 20"), 120)
            kill("short")
            redis.stop()
            kill("web")
            crowd.gets_through()
            redis.start()
        assert importing.returncode == 0
        kill("postgres")
        crowd.gets_through()

        remember_processes()
        site.process.kill()
        site.process.wait()
        assert eventually(lambda: not living(ever)), living(ever)
        site.start()
        crowd.gets_through()
        assert eventually(lambda: sql(UNSCORED) == [(0,)], 120)
        assert sql("SELECT count(*) FROM library_article") == [(312,)]
        crowd.stop()
        crowd.check_log(sql)
        assert crowd.failures
        remember_processes()
    assert eventually(lambda: not living(ever)), living(ever)
