from collections import namedtuple

import pytest
from django.utils import timezone

from readassist.operations import findings
from readassist.operations.backups import retention
from readassist.operations.models import Reason
from readassist.runtime import locks
from readassist.runtime.jobs import Sweep
from readassist.runtime.logs import Plain
from readassist.runtime.models import JobState, Unfinished
from readassist.runtime.workers import worker_running
from readassist.training.jobs import Train
from tests.support.log import as_text, make_user, signed_in

Usage = namedtuple("Usage", "total used free")


@pytest.fixture
def page(learner, article):
    head = signed_in(make_user("head", role="administrator"))
    return lambda: as_text(head.get("/site/status/"))


def test_it_names_each_worker_and_what_is_missing(page, command):
    with locks.connect() as session:
        session.execute("SELECT pg_advisory_lock_shared(%s)", [locks.key("worker:training")])
        session.execute("SET application_name = 'lab (A GPU)'")
        assert worker_running("training")
        said = page()
    assert "Workers: training fine 1 running, on lab (A GPU)" in said
    assert "Workers: short problem None is running" in said
    assert "Queue: short fine" in said
    assert "(default) has scored every text" in said
    assert "Last backup warning There has been none" in said
    status, printed, _ = command("doctor")
    assert (status, "loads and scores" in printed) == (1, True)


@pytest.mark.parametrize(("free", "state"), [(2**40, "fine"), (2**30, "warning"), (5, "problem")])
def test_the_disk(page, monkeypatch, free, state):
    monkeypatch.setattr(findings.shutil, "disk_usage", lambda _: Usage(2**41, 0, free))
    assert f"Disk {state}" in page()


def test_work_that_keeps_crashing_is_named(page, clock):
    Unfinished.objects.create(name="preparing article 7", starts=2, last_start=timezone.now())
    assert "Jobs fine" in page()
    clock(minutes=5)
    assert "preparing article 7" in page()


def test_a_worker_that_is_alive_and_starts_nothing_is_a_problem(page, clock):
    Sweep.ensure(["AddPaste"])
    assert "Queue: short fine 1 waiting" in page()
    clock(minutes=6)
    assert "Queue: short problem The job Sweep AddPaste has been waiting since 6" in page()


def test_a_job_may_wait_behind_a_training_until_that_is_past_its_limit(page, clock):
    Train.ensure([1, 2])
    JobState.objects.filter(key="1").update(
        status="running", until=timezone.now() + Train.time_limit
    )
    clock(hours=5)
    assert "Queue: training fine 1 waiting" in page()
    clock(hours=2)
    assert "Queue: training problem The job Train 1 has been running since 7" in page()


def test_metrics_need_their_token(client, learner, settings):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "a token for the metrics"
    assert client.get("/metrics", headers={"Authorization": "Bearer no"}).status_code == 401
    answer = client.get("/metrics", headers={"Authorization": f"Bearer {settings.METRICS_TOKEN}"})
    assert "readassist_unscored_texts 0.0" in answer.text


def test_a_backup_by_hand_does_not_hide_that_the_daily_ones_fail(page, monkeypatch):
    retention.record(Reason.MANUAL, timezone.now())
    assert "The daily one is due" in page()
    retention.record(Reason.DAILY, timezone.now())
    assert "Last backup fine" in page()
    monkeypatch.setenv(retention.VARIABLE, "not/a/whole/path")
    assert "Last backup problem" in page()


def test_another_host_name_gets_a_hint(client, caplog):
    assert "READASSIST_URL" in client.get("/", headers={"Host": "other.example"}).text
    assert "READASSIST_URL" in Plain().format(caplog.records[0])
