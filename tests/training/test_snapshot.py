import hashlib

import pytest

from predictors.corpora.dlu import IGNORED
from readassist.training import snapshot
from readassist.training.snapshot import take_snapshot
from tests.support.log import Reader, make_article, make_user
from tests.support.simulation import write_simulated

pytestmark = pytest.mark.django_db


def people(records):
    return [record.user_id for record in records]


@pytest.fixture
def ten_readers(article):
    readers = [Reader(make_user(f"u{n}"), article).read("curbed") for n in range(10)]
    for reader in readers:
        reader.reading.refresh_from_db()
    return [reader.reading for reader in readers]


def test_the_newest_readings_are_held_back(ten_readers):
    taken = take_snapshot(None)
    assert people(taken.held_back) == [r.learner.research_id for r in ten_readers[8:]]
    assert (len(taken.train), taken.cutoff) == (8, ten_readers[7].started_at)
    orders = [record.order for record in taken.train + taken.held_back]
    assert orders == sorted(set(orders))


def test_nothing_that_the_rival_trained_on_is_held_back(ten_readers):
    taken = take_snapshot(ten_readers[8].started_at)
    assert people(taken.held_back) == [ten_readers[9].learner.research_id]


def test_past_the_cap_come_the_newest_and_a_draw_of_older_learners(ten_readers, monkeypatch):
    everyone = [reading.learner.research_id for reading in ten_readers]
    each = sum(label != IGNORED for label in take_snapshot(None).train[0].labels)
    monkeypatch.setattr(snapshot, "MAX_LABELS", 4 * each)
    drawn = sorted(everyone[:8], key=lambda name: hashlib.md5(name.encode()).hexdigest())[:2]
    assert people(take_snapshot(None).train) == sorted(drawn, key=everyone.index) + everyone[8:]


def test_what_is_no_evidence_stays_out(learner, article):
    real = Reader(learner, article).read("curbed")
    Reader(learner, article).read("boon")  # A rereading.
    Reader(learner, make_article("Diary", "My secret.", private_to=learner)).read()
    Reader(make_user("simulated", is_simulated=True), article).read("curbed")
    Reader(make_user("glancer"), article).post("finish")
    scroller, busy = (Reader(make_user(name), article) for name in ("scroller", "busy"))
    scroller.see()
    scroller.post("finish")
    busy.take_time()
    busy.see()
    [record] = take_snapshot(None).train
    assert record.labels == real.outcome.labels
    assert record.extra["highlighted"] == real.reading.shown


def test_imported_learners_are_held_back_whole_under_any_name(command, tmp_path):
    path = write_simulated(tmp_path / "pool.jsonl", 40)
    for name in ("one", "two"):
        command("import_dlu", path, "--dataset", name)
    taken = take_snapshot(None)
    train, held_back = (
        {user.partition("/")[2] for user in people(part)} for part in (taken.train, taken.held_back)
    )
    assert 3 <= len(held_back) <= 15
    assert len(train) + len(held_back) == 40
    assert taken.cutoff is None


def test_the_sites_own_export_is_not_counted_twice(article, command, tmp_path):
    Reader(make_user("bob", research=True), article).read("curbed")
    command("export_dlu", "--out", tmp_path / "log.jsonl", "--unfiltered")
    assert command("import_dlu", tmp_path / "log.jsonl", "--dataset", "own")[1].startswith("1 ")
    taken = take_snapshot(None)
    assert len(taken.train + taken.held_back) == 1
