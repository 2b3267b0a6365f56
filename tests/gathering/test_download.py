import random
from contextlib import suppress

import pytest

from predictors.errors import InputError
from readassist.library.wikinews import TRIES, Download
from tests.support.archive import File

OLD, NEW = (random.Random(seed).randbytes(1000) for seed in (1, 2))


@pytest.fixture
def download(web, tmp_path):
    """Each call is a new process's run. It returns the file."""

    def run(path="/dump", report=lambda *_: None):
        Download(web.url + path, tmp_path / "dump").run(report, run.pauses.append)
        return (tmp_path / "dump").read_bytes()

    run.pauses = []
    return run


def interrupt(*_):
    raise KeyboardInterrupt


def break_off(download):
    with pytest.raises(KeyboardInterrupt):
        download(report=interrupt)


@pytest.mark.parametrize("validator", ["ETag", "Last-Modified"])
def test_a_download_goes_on_from_where_it_broke_off_and_is_not_made_twice(web, download, validator):
    file, reports = File(OLD, 300, 200, validator=validator), []
    web.route("/dump", file)
    break_off(download)
    assert download(report=lambda *figures: reports.append(figures)) == download() == OLD
    assert [asked["Range"] for _, asked in web.requests] == [None, "bytes=300-", "bytes=500-", None]
    assert (file.statuses, reports) == ([200, 206, 206, 304], [(500, 1000), (1000, 1000)])


@pytest.mark.parametrize("options", [{}, {"checks_range": False}, {"validator": None}])
def test_a_file_that_changed_starts_over(web, download, options):
    file = File(OLD, 300, **options)
    web.route("/dump", file)
    break_off(download)
    file.content = NEW
    assert download() == NEW
    file.content = OLD
    assert download() == OLD


def test_a_download_that_ended_on_its_last_byte_is_completed(web, download):
    web.route("/dump", File(OLD))
    break_off(download)
    assert download() == OLD


def test_another_address_starts_over(web, download):
    web.route("/dump", File(OLD, 300))
    break_off(download)
    web.route("/mirror", File(OLD))
    assert download("/mirror") == OLD
    assert web.requests[-1][1]["Range"] is None


@pytest.mark.parametrize("seed", range(10))
def test_no_run_of_cuts_and_changes_mixes_two_files(web, download, seed):
    chance = random.Random(seed)
    file = File(OLD, checks_range=seed % 2)
    web.route("/dump", file)
    for _ in range(6):
        file.content, file.cuts = chance.choice([OLD, NEW]), [chance.randrange(1200)]
        with suppress(KeyboardInterrupt):
            assert download(report=chance.choice([interrupt, lambda *_: None])) == file.content
    assert download() == file.content


def test_a_short_retry_after_is_waited_for(web, download):
    answers = iter([lambda request: request.answer(status=429, Retry_After=120), File(OLD)])
    web.route("/dump", lambda request: next(answers)(request))
    assert download() == OLD
    assert download.pauses == [pytest.approx(120, abs=30)]


def test_a_long_retry_after_holds_for_later_runs(web, download, clock):
    web.page("/dump", status=503, Retry_After=7200)
    for _ in range(2):
        with pytest.raises(InputError, match="asks not to be tried before"):
            download()
    assert len(web.requests) == 1
    clock(hours=3)
    web.route("/dump", File(OLD))
    assert download() == OLD


@pytest.mark.parametrize(("status", "requests"), [(404, 1), (500, TRIES)])
def test_only_a_failure_that_may_pass_is_tried_again(web, download, status, requests):
    web.page("/dump", status=status)
    with pytest.raises(InputError, match=f"answered {status}"):
        download()
    assert len(web.requests) == requests
