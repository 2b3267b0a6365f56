"""A researcher's page, its job, and what becomes of the stored file."""

import io
import json
import subprocess
import sys
import zipfile

import pytest
from django.conf import settings
from django.test import Client

from readassist.accounts.models import store_age_of_consent
from readassist.privacy.erasure import erase
from readassist.research import exports
from readassist.research.models import Export
from tests.predictors.bundles import load_with_datasets
from tests.support.classes import Teacher
from tests.support.forms import values_in
from tests.support.jobs import run_jobs
from tests.support.log import BODY, FIVE, Reader, as_text, make_article, make_user, signed_in
from tests.support.site import Site


def kept_files():
    folders = (settings.MEDIA_ROOT, settings.HOME / "export-in-progress")
    return [path for folder in folders for path in folder.rglob("*") if path.is_file()]


def ask(researcher, **filters):
    page = researcher.post("/research/", filters, follow=True)
    return Export.objects.order_by("pk").last(), as_text(page)


def fetch(researcher, export):
    return researcher.get(f"/research/exports/{export.pk}.zip", follow=True)


@pytest.fixture
def ready(researcher, six):
    export, _ = ask(researcher, level=["B1", "B2"])
    run_jobs("WriteBundle")
    assert len(kept_files()) == 1
    return export


def test_a_bundle_is_made_logged_and_kept_for_a_week(researcher, six, ready, clock):
    assert "6 readings by 6 learners" in as_text(researcher.get("/research/"))
    with zipfile.ZipFile(io.BytesIO(fetch(researcher, ready).getvalue())) as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    assert six[0].research_id.encode() in everything
    assert b"reader0" not in everything
    head = signed_in(make_user("head", role="administrator"))
    assert "Bundle, researcher Level: B1, B2" in as_text(head.get("/research/exports/"))
    colleague = signed_in(make_user("colleague", role="researcher"))
    assert "Level" not in as_text(colleague.get("/research/exports/"))
    assert fetch(colleague, ready).status_code == 404
    clock(days=8)
    exports.WriteBundle.sweep()
    assert kept_files() == []
    assert "not available" in as_text(fetch(researcher, ready))


def test_few_learners_are_refused_and_classes_have_no_names(researcher, six):
    teacher = Teacher(class_name="Ms Rao")
    for filters in ({"l1": "cy"}, {"l1": "fr"}, {"classroom": teacher.classroom.pk}):
        export, said = ask(researcher, **filters)
        assert (export, "fewer than 5 learners" in said, "Rao" in said) == (None, True, False)
    export, _ = ask(researcher, l1="es")
    assert "wait until" in ask(researcher)[1]
    six[1].answer_research_notice(False)
    run_jobs("WriteBundle")
    assert "fewer than 5 learners" in as_text(researcher.get("/research/"))
    assert kept_files() == []


@pytest.mark.parametrize("how", ["withdraws", "is erased", "turns out to be a child"])
def test_a_bundle_goes_when_someone_in_it(
    researcher, six, ready, django_capture_on_commit_callbacks, how
):
    with django_capture_on_commit_callbacks(execute=True):
        if how == "withdraws":
            signed_in(six[0]).post("/settings/", {"cefr_self": "B1", "under_16": "False"})
        elif how == "is erased":
            erase(six[0])
        else:
            signed_in(six[0]).post(
                "/settings/", {"cefr_self": "B1", "under_16": "True", "research": "on"}
            )
    ready.refresh_from_db()
    assert (ready.status, kept_files()) == ("withdrawn", [])
    assert "has withdrawn" in as_text(fetch(researcher, ready))
    assert kept_files() == []


@pytest.mark.parametrize("was_downloaded", [True, False])
def test_a_withdrawal_long_afterwards_still_reaches_whoever_has_a_copy(
    researcher, six, ready, clock, export, was_downloaded
):
    def is_told(client):
        return "delete every copy" in as_text(client.get("/"))

    if was_downloaded:
        fetch(researcher, ready)
    export()
    clock(days=8)
    exports.WriteBundle.sweep()
    head = signed_in(make_user("head", role="administrator"))
    assert not (is_told(researcher) or is_told(head))
    six[0].answer_research_notice(False)
    assert (is_told(researcher), is_told(head)) == (was_downloaded, True)
    head.post("/research/exports/replaced", values_in(head.get("/")))
    assert (is_told(researcher), is_told(head)) == (was_downloaded, False)


def test_a_higher_age_of_consent_withdraws_a_bundle_and_holds_without_its_variable(
    researcher, ready, settings, export
):
    assert len(export()) == 6
    settings.AGE_OF_CONSENT = 18
    assert "readassist.accounts.models.store_age_of_consent" in settings.STEPS_ON_STARTING
    store_age_of_consent()
    for settings.AGE_OF_CONSENT in (None, 13):
        assert export() == []
        assert "I am 18 or older" in Client().get("/sign-up/").text
    assert "has withdrawn" in as_text(researcher.get("/research/"))


@pytest.mark.parametrize(
    ("mishap", "message"),
    [("withdrawal", "has withdrawn"), ("disk", "No space left"), ("bug", "Something went wrong")],
)
def test_a_mishap_while_writing_leaves_no_file(researcher, six, monkeypatch, mishap, message):
    write_bundle = exports.write_bundle

    def troubled(*arguments):
        write_bundle(*arguments)
        if mishap != "withdrawal":
            raise OSError(28, "No space left") if mishap == "disk" else KeyError()
        six[0].answer_research_notice(False)

    monkeypatch.setattr(exports, "write_bundle", troubled)
    ask(researcher)
    run_jobs("WriteBundle")
    assert message in as_text(researcher.get("/research/"))
    assert kept_files() == []


def test_a_waiting_bundle_can_be_cancelled_by_its_researcher_alone(researcher, six):
    export, _ = ask(researcher)
    address = f"/research/exports/{export.pk}/cancel"
    assert signed_in(make_user("other", role="researcher")).post(address).status_code == 404
    assert "Cancelled" in as_text(researcher.post(address, follow=True))
    run_jobs("WriteBundle")
    assert kept_files() == []
    assert ask(researcher)[0] != export


def test_a_job_that_lost_its_process_fails(researcher, ready):
    Export.objects.update(status="running")
    exports.WriteBundle.sweep()
    assert "interrupted" in as_text(researcher.get("/research/"))
    assert kept_files() == []


def test_the_sites_own_bundle_loads_trains_and_imports_elsewhere(researcher, command, tmp_path):
    articles = [make_article(f"Port {number}", f"{BODY} Day {number}.") for number in range(6)]
    for number in range(5):
        user = make_user(f"reader{number}", research=True)
        for article in articles:
            Reader(user, article).read(*FIVE[: 2 + number])
    command("export_dlu", "--bundle", bundle := tmp_path / "bundle")
    written = [json.loads(line) for line in (bundle / "train.jsonl").read_text().splitlines()]

    assert load_with_datasets(tmp_path, bundle)[0]["train"] == written != []
    train = ["train", "frequency", "--train", bundle, "--out", tmp_path / "model"]
    subprocess.run([sys.executable, "-m", "predictors", *train], check=True)
    assert (tmp_path / "model/manifest.json").exists()

    elsewhere = Site()
    elsewhere.run("import_dlu", bundle, "--dataset", "partner").check_returncode()
    elsewhere.run("export_dlu", "--dataset", "partner", "--out", again := tmp_path / "again.jsonl")
    assert [json.loads(line) for line in again.read_text().splitlines()] == written
