"""Every release opens the backups in stored/ whole. Never make one again to get this to pass."""

import json
from dataclasses import replace

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.test import Client

from readassist.accounts.models import User
from readassist.annotations import model_versions, scoring
from readassist.annotations.models import ChosenModel, Scores, unpack
from readassist.annotations.toolkit import TASKS
from readassist.classrooms.models import Assignment, Quiz
from readassist.library.models import Article, ArticleVersion
from readassist.operations.backups import archive, tables
from readassist.operations.backups.restoring import restore
from readassist.research.models import Export, Study
from readassist.runtime import locks
from tests.backups.make_stored_site import STORED
from tests.support.log import FIVE, PASSWORD, Reader, as_text

# Columns whose values a restore or a later migration changes on purpose. If a migration moves
# data, list its old columns here and check below that it has arrived.
CHANGED = {
    "research_export": {"status", "readings_done"},
    "aids_aids": {"is_indexed"},
    "gathering_archiveimport": {"starts_without_progress"},
}
# It marked the readings from before the first release whose words were yet to be collected.
DROPPED = {"vocabulary_uncollected"}


@pytest.mark.parametrize("path", sorted(STORED.glob("*.zip")), ids=lambda path: path.stem)
def test_a_stored_site_opens_whole(path, restorable, command, time_machine, tmp_path):
    manifest = restore(path, print, overwrite=True, safety=False)
    time_machine.move_to(manifest.made_at)
    check_every_value_and_file(path)
    check_export(command, path.with_suffix(".jsonl"), tmp_path / "again.jsonl")
    check_models()
    check_learners_pages()
    check_teachers_pages()
    check_researchers_pages()


def check_every_value_and_file(path):
    with archive.reading(path) as backup, locks.connect() as session:
        for name, table in backup.manifest.tables.items():
            if not table.rows or name in DROPPED:
                continue
            kept = [column for column in table.columns if column not in CHANGED.get(name, ())]
            places = [table.columns.index(column) for column in kept]
            stored = [line.split(b"\t") for line in backup.open_table(name).read().splitlines()]
            present = b"".join(tables.read(session, name, replace(table, columns=kept)))
            expected = {b"\t".join(row[place] for place in places) for row in stored}
            assert len(expected) == table.rows, name
            assert expected <= set(present.splitlines()), name
        for name in backup.manifest.files:
            with default_storage.open(name) as file:
                assert file.read() == backup.open_file(name).read()


def check_export(command, stored, again):
    command("export_dlu", "--out", again)
    then, now = (
        [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
        for path in (stored, again)
    )
    assert len(then) >= 8
    assert [{key: new[key] for key in old} for old, new in zip(then, now, strict=True)] == then


def check_models():
    """The trained model gives the scores that it gave then."""
    model = model_versions.active_version()
    assert (model.kind, model.built_in) == ("words", "")
    version = ArticleVersion.objects.get(article__title="Port closes")
    scores = Scores.objects.filter(model=model, version=version)
    then = unpack(scores.get().logits)
    scores.delete()
    scoring.score(model, [version])
    np.testing.assert_allclose(unpack(scores.get().logits), then, atol=0.01)
    with model_versions.local_copy(ChosenModel.objects.get().folder, "") as folder:
        TASKS["complexity"].load(folder)


def sign_in(name):
    client = Client()
    assert client.post("/sign-in/", {"username": name, "password": PASSWORD}).status_code == 302
    return lambda address: as_text(client.get(address, follow=True))


def check_learners_pages():
    page, ana = sign_in("ana"), User.objects.get(username="ana")
    assert "Port closes" in page("/?q=mayor")
    assert all(word in page("/words/") for word in ("boon", "despondent", "xylophone"))
    assert "bendición \\N نعمة" in page(f"/words/{ana.items.get(lemma='boon').pk}/")
    assert "Diary" in page("/texts/")
    summarised = ana.readings.get(summary__isnull=False)
    assert "The port closed after a quarrel" in page(f"/readings/{summarised.pk}/summary/")
    for address in ("/progress/", "/review/", "/check/result/"):
        page(address)
    # New rows go in beside the old.
    reader = Reader(ana, Article.objects.get(title="Cup")).read("quarrel")
    assert (reader.reading.model.kind, ana.items.filter(lemma="quarrel").count()) == ("words", 1)


def check_teachers_pages():
    page, assignment = sign_in("tom"), Assignment.objects.get(title="Port closes")
    of_class = f"/classes/{assignment.classroom_id}"
    report = page(f"{of_class}/assignments/{assignment.pk}/")
    assert all(text in report for text in ("2 of the 2", "Ana", "Zoë", "despondent", FIVE[2]))
    assert "Lesson" in page(f"{of_class}/")
    assert "Ana" in page(f"{of_class}/tests/{Quiz.objects.get().pk}/")


def check_researchers_pages():
    page = sign_in("rhea")
    assert "Highlights or none" in page(f"/research/studies/{Study.objects.get().pk}/")
    assert "Laptop" in page("/research/tokens/")
    assert "words" in page(f"/research/models/{model_versions.active_version().pk}/")
    assert Export.objects.get(way="page").status == "expired"
    assert "For the new colleague" in sign_in("ada")("/site/people/")
