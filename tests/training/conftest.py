import pytest

from readassist.training.factsheets import describe_built_in
from readassist.training.models import Status, TrainingJob
from tests.support.jobs import run_job
from tests.support.log import make_user, signed_in
from tests.support.simulation import write_simulated


@pytest.fixture
def pool(command, tmp_path):
    command("import_dlu", write_simulated(tmp_path / "pool.jsonl", 100), "--dataset", "simulated")


@pytest.fixture
def researcher(db):
    describe_built_in()  # As the site does when it starts.
    return signed_in(make_user("rhea", role="researcher"))


@pytest.fixture
def administrator(researcher):
    return signed_in(make_user("ada", role="administrator"))


@pytest.fixture
def work(command):
    """Do the newest job as the worker's child process would."""

    def run():
        job = TrainingJob.objects.waiting().last()
        TrainingJob.objects.filter(pk=job.pk).update(status=Status.RUNNING)
        run_job("Train", job.pk)
        job.refresh_from_db()
        return job

    return run
