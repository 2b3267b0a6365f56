import random

import pytest

from predictors.lookup import EncoderUnavailable, load_model, train_model
from readassist.annotations import model_versions, scoring
from readassist.annotations.models import ModelVersion
from readassist.library.importers.plain import FOLDER
from readassist.reading.models import Reading
from readassist.training import jobs, retraining
from readassist.training.models import Status, TrainingJob
from tests.support.jobs import run_job, run_jobs
from tests.support.log import Reader, make_article, make_user
from tests.support.simulation import looks_up, write_simulated

pytestmark = pytest.mark.django_db


@pytest.fixture
def retrain(command):
    def run(kind="words", **fields):
        job = TrainingJob.objects.create(kind=kind, status=Status.RUNNING, **fields)
        run_job("Train", job.pk)
        job.refresh_from_db()
        return job

    return run


def test_too_little_data_says_so_and_changes_nothing(reader, retrain):
    reader.read("curbed")
    before = list(ModelVersion.objects.values())
    job = retrain()
    assert job.status == Status.TOO_LITTLE_DATA
    assert "Too little data, so nothing changed" in job.log
    assert list(ModelVersion.objects.values()) == before


def test_a_clear_winner_is_served_and_its_equal_does_not_replace_it(
    pool, retrain, command, learner, article
):
    command("activate_model", "frequency")
    first = retrain()
    assert first.status == Status.PROMOTED, first.log
    assert not scoring.unscored(first.promoted).exists()
    assert Reader(learner, article).reading.model == first.promoted
    second = retrain()
    assert second.status == Status.REJECTED
    assert "Against frequency" in second.log
    assert model_versions.active_version() == first.promoted


def test_the_sites_own_clicks_can_earn_a_promotion(retrain, command):
    paths = sorted(FOLDER.glob("b*.txt"))
    articles = [make_article(path.stem, path.read_text(encoding="utf-8")) for path in paths]
    command("activate_model", "frequency")
    draw = random.Random(0)
    for number in range(45):
        level = draw.choice(["B1", "B2", "C1"])
        reader = Reader(make_user(f"u{number}", cefr_self=level), draw.choice(articles))
        for index, token in enumerate(reader.tokens):
            if token.content and looks_up(token, level, draw):
                reader.post("lookup", start=index)
        reader.read()
    job = retrain()
    assert job.status == Status.PROMOTED, job.log
    assert Reading.objects.filter(started_at__gt=job.promoted.data_cutoff).count() == 9


def test_a_choice_made_during_training_stands(pool, retrain, command, monkeypatch):
    command("activate_model", "frequency")

    def train_while_the_operator_acts(*args, **kwargs):
        command("activate_model", "default")
        return train_model(*args, **kwargs)

    monkeypatch.setattr(retraining, "train_model", train_while_the_operator_acts)
    assert "replaced meanwhile" in retrain().log
    assert model_versions.active_version().built_in == "default"


def test_a_cancelled_job_promotes_nothing(pool, retrain, command, monkeypatch):
    command("activate_model", "frequency")

    def train_while_the_operator_cancels(*args, **kwargs):
        TrainingJob.objects.get().fail(jobs.INTERRUPTED)
        return train_model(*args, **kwargs)

    monkeypatch.setattr(retraining, "train_model", train_while_the_operator_cancels)
    assert retrain().status == Status.FAILED
    assert model_versions.active_version().built_in == "frequency"


def test_without_an_encoder_only_the_default_choice_falls_back(pool, retrain, monkeypatch):
    def train_offline(kind, *args, **kwargs):
        if kind == "contextual":
            raise EncoderUnavailable("no network")
        return load_model("frequency")

    monkeypatch.setattr(retraining, "train_model", train_offline)
    assert "Training words instead: no network" in retrain(kind="").log
    assert retrain(kind="contextual").status == Status.FAILED


def test_the_nightly_task_waits_for_new_clicks(reader, command, tmp_path, retrain):
    reader.read("curbed")
    run_jobs("RetrainNightly")
    assert not TrainingJob.objects.exists()
    command("import_dlu", write_simulated(tmp_path / "pool.jsonl", 30), "--dataset", "simulated")
    for _ in range(2):
        run_jobs("RetrainNightly")
    TrainingJob.objects.get().finish(Status.REJECTED, "")
    assert jobs.new_clicks() == 0


def test_a_job_that_lost_its_worker_fails_and_is_not_run_again():
    job = TrainingJob.objects.create(status=Status.RUNNING)
    run_jobs("Train")
    job.refresh_from_db()
    assert job.status == Status.FAILED
    assert job.log == "Training failed, and nothing changed: it was interrupted.\n"
