"""Restoring over a site that has moved on since its backup."""

from datetime import timedelta

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from readassist.accounts.models import AgeOfConsent, Invitation, Session, User, age_of_consent
from readassist.classrooms.models import Classroom, Member
from readassist.library.models import Article
from readassist.operations.backups import archive, files, tables
from readassist.operations.backups.archive import BackupError
from readassist.operations.backups.making import back_up
from readassist.operations.backups.restoring import restore
from readassist.privacy.erasure import erase
from readassist.privacy.models import Erasure, Safeguard, Withdrawal
from readassist.research.models import Export, Token
from readassist.runtime import locks
from tests.backups.make_stored_site import STORED
from tests.support.log import make_user, signed_in

FIRST = STORED / "first.zip"


def named(name):
    return User.objects.get(username=name)


def names(users=User.objects):
    return set(users.values_list("username", flat=True))


def over(path):
    said = []
    restore(path, said.append, overwrite=True)
    return " ".join(said)


def schema():
    with connection.cursor() as cursor:
        cursor.execute(
            """
            SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
            UNION ALL SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE NOT tgisinternal
            UNION ALL SELECT conname || contype::text || condeferred FROM pg_constraint
            """
        )
        return sorted(cursor.fetchall())


def test_overwriting_must_be_asked_for_and_can_be_taken_back(restorable, backups, settings):
    newcomer, as_migrated = make_user("newcomer"), schema()
    signed_in(newcomer)
    for name in ("models/new/weights", "exports/bundle.zip", "operators/notes"):
        default_storage.save(name, ContentFile(b"stored"))
    with pytest.raises(BackupError, match="Add --overwrite"):
        restore(FIRST, print)
    assert (names(), backups.exists()) == ({"newcomer"}, False)

    said, (safety,) = over(FIRST), backups.iterdir()
    assert str(safety) in said
    assert "ana" in names() and "newcomer" not in names()
    assert schema() == as_migrated
    assert not (settings.MEDIA_ROOT / "models/new").exists()
    assert not default_storage.exists("exports/bundle.zip")
    assert default_storage.exists("operators/notes")
    highest = make_user("last").pk

    over(safety)
    assert (names(), Session.objects.count()) == ({"newcomer"}, 0)
    assert files.carried() == {"models/new/weights", "operators/notes"}
    assert not default_storage.exists("exports/bundle.zip")
    assert make_user("next").pk > highest


def test_nothing_erased_or_withdrawn_comes_back_restore_after_restore(first_site, tmp_path):
    make_user("joined", research=True), make_user("brief")
    returned = make_user("returned", research=True)
    returned.answer_research_notice(False)
    returned.answer_research_notice(True)
    back_up(second := tmp_path / "second.zip")
    everyone, agreeing = names(), names(User.objects.agreed_to_research())
    assert {"zoë", "reader0", "joined", "returned"} <= agreeing

    named("zoë").record_guardians_answer(False, named("tom"))
    for name in ("reader0", "joined", "ana"):
        named(name).answer_research_notice(False)
    research_id = named("ana").research_id
    for name in ("ana", "tom", "brief"):
        erase(named(name))
    Token.objects.all().delete()
    Invitation.objects.all().delete()
    back_up(third := tmp_path / "third.zip")
    assert research_id not in str([*Erasure.objects.values(), *Withdrawal.objects.values()])

    # The first knows neither of those who joined later, and the second has them again.
    assert "deleted again: 2. Consents withdrawn again: 2." in over(FIRST)
    assert "deleted again: 3. Consents withdrawn again: 3." in over(second)

    def check():
        assert names() == everyone - {"ana", "tom", "brief"}
        no_more = {"ana", "zoë", "reader0", "joined"}
        assert names(User.objects.agreed_to_research()) == agreeing - no_more
        assert not any(model.objects.exists() for model in (Token, Invitation, Classroom))

    check()
    # On a new machine, the lists come from the newest backup.
    Erasure.objects.all().delete()
    Withdrawal.objects.all().delete()
    over(third)
    over(second)
    check()


def altered(path, change):
    """A backup whose checksums are right, as another release might have written it."""
    with archive.reading(FIRST) as old:
        manifest = archive.Manifest(old.manifest.made_at, "9.0", list(old.manifest.migrations))
        texts = {name: old.open_table(name).read() for name in old.manifest.tables}
        change(manifest, texts)
        with archive.writing(path, manifest) as writer:
            for name, text in texts.items():
                writer.add_table(name, old.manifest.tables[name], [text])
            writer.add_file("models/other/weights", [b"other"])
    return path


@pytest.mark.parametrize(
    "change, cause",
    [
        (lambda manifest, _: manifest.migrations.append("reading.9999_next"), r"newer release \(9"),
        (lambda _, texts: texts.update(accounts_user=b""), "nothing changed: .* foreign key"),
        (lambda _, texts: texts.pop("reading_event"), "lacks the table reading_event"),
    ],
)
def test_a_restore_that_fails_leaves_the_old_data(restorable, tmp_path, change, cause):
    make_user("newcomer")
    default_storage.save("models/new/weights", ContentFile(b"stored"))
    with pytest.raises(BackupError, match=cause):
        over(altered(tmp_path / "altered.zip", change))
    assert (names(), files.carried()) == ({"newcomer"}, {"models/new/weights"})


def test_without_a_safety_backup_nothing_is_restored(restorable, backups):
    make_user("newcomer")
    backups.touch()
    with pytest.raises(BackupError, match=r"Cannot keep backups .* --no-safety-backup"):
        over(FIRST)
    assert names() == {"newcomer"}


def test_the_operators_own_table_stays_and_a_damaged_model_is_mended(first_site):
    name = min(files.carried())
    whole = b"".join(files.read(name))
    default_storage.delete(name)
    default_storage.save(name, ContentFile(whole[:10]))
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE own_notes AS SELECT 7 AS number")
    over(FIRST)
    with connection.cursor() as cursor:
        cursor.execute("SELECT number FROM own_notes")
        assert cursor.fetchall() == [(7,)]
        cursor.execute("DROP TABLE own_notes")
    assert b"".join(files.read(name)) == whole


def test_every_table_of_the_site_is_found(db):
    with locks.connect() as session:
        found = set(tables.names(session))
    assert found >= {model._meta.db_table for model in apps.get_models(include_auto_created=True)}


def test_a_model_that_is_replaced_during_a_backup_is_not_half_in_it(db, tmp_path, monkeypatch):
    for name in ("models/old/a", "models/old/b"):
        default_storage.save(name, ContentFile(b"old"))
    read = files.read

    def read_while_it_is_replaced(name):
        yield from read(name)
        if name == "models/old/a":
            default_storage.save("models/new/a", ContentFile(b"new"))
            default_storage.delete("models/old/a")
            default_storage.delete("models/old/b")

    monkeypatch.setattr(files, "read", read_while_it_is_replaced)
    assert set(back_up(tmp_path / "site.zip").files) == {"models/new/a"}


def test_a_restore_turns_no_safeguard_back(first_site, tmp_path):
    classroom, zoe = Classroom.objects.get(), named("zoë")
    classroom.teachers.add(make_user("cora", role="teacher"))
    make_user("late")
    back_up(second := tmp_path / "second.zip")

    for name in ("ana", "late"):
        named(name).reset_password("another long walk")
    classroom.teachers.set([make_user("nina", role="teacher"), named("tom")])
    classroom.members.filter(pupil=zoe).update(left_at=timezone.now(), was_removed=True)
    Classroom.objects.update(code="NEWW-CODE", is_archived=True)
    User.objects.filter(username="reader0").update(under_16=True)
    User.objects.filter(username="rhea").update(role="learner")
    Article.objects.filter(title="Cup").update(is_archived=True)
    AgeOfConsent.objects.create(pk=1, years=15)
    copied = named("ada").exports.create(way="api", status="delivered")
    copied.learners.add(named("reader1"))
    named("ada").exports.create(way="api", status="withdrawn")
    logged = Export.objects.count()
    back_up(latest := tmp_path / "latest.zip")

    # The first lacks `late`, `cora` and `nina`, whom the later ones bring back.
    for path, teachers in ((FIRST, {"tom"}), (second, {"tom"}), (latest, {"tom", "nina"})):
        assert "Kept as they are now" in over(path)
        for name in names() & {"ana", "late"}:
            assert named(name).check_password("another long walk")
        assert names(Classroom.objects.get(code="NEWW-CODE", is_archived=True).teachers) == teachers
        assert not Member.objects.studying(named("zoë")).exists()
        assert "reader0" not in names(User.objects.agreed_to_research())
        assert (named("rhea").role, age_of_consent()) == ("learner", 15)
        assert Article.objects.get(title="Cup").is_archived
        assert Export.objects.count() == logged
        assert Export.objects.to_replace_by(named("ada")).filter(way="api").count() == 1
    named("reader1").answer_research_notice(False)
    assert Export.objects.get(at=copied.at).status == "withdrawn"
    assert not Safeguard.objects.exists()


def test_a_newer_backup_over_an_old_copy_of_the_site_keeps_its_own_passwords(first_site, tmp_path):
    back_up(old := tmp_path / "old.zip")
    named("ana").reset_password("another long walk")
    User.objects.filter(username="ana").update(last_login=timezone.now() + timedelta(days=9999))
    back_up(new := tmp_path / "new.zip")
    call_command("flush", interactive=False)
    assert "knows nothing of what happened after the backup" in over(old)
    over(new)
    assert named("ana").check_password("another long walk")
