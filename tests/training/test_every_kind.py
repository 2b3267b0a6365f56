"""Models of any kind on the site: kept or added, activated, and served to each cohort."""

import numpy as np
import pytest
from django.core.management import CommandError

from predictors.lookup import load_model, score_records
from readassist.reading.log import as_record
from readassist.scoring import versions
from readassist.scoring.models import ModelVersion, unpack
from tests.support.log import Reader, make_article, make_user

pytestmark = pytest.mark.django_db


def test_a_folder_from_elsewhere_is_stored_and_waits(command, tmp_path):
    load_model("frequency").save(tmp_path / "model")
    output = command("add_model", tmp_path / "model")[1]
    added = ModelVersion.objects.exclude(folder="").get()
    assert f"activate_model {added.pk}" in output
    assert versions.active_version().built_in == "default"
    with pytest.raises(CommandError, match="is not a model"):
        command("add_model", tmp_path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "words", "--norms", "."], "words takes no --norms"),
        (["--set", "colour=red"], "no setting called 'colour'"),
        (["--set", "epochs"], "NAME=VALUE"),
    ],
)
def test_bad_options_are_refused_before_a_job_is_made(command, options, message):
    with pytest.raises(CommandError, match=message):
        command("retrain", *options)
