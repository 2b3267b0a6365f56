"""Every address of the site, tried by every kind of person."""

import io
import re
import zipfile
from types import SimpleNamespace

import pytest
from django.conf import settings
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from readassist.accounts.invitations import invite
from readassist.accounts.models import Invitation
from readassist.aids import tasks as aids
from readassist.research.studies import serving
from readassist.scoring.serving import shipped
from readassist.shelf import tasks as shelf
from readassist.training.models import Status, TrainingJob
from readassist.training.snapshot import take_snapshot
from tests.dictionary.fixtures import load_words
from tests.support.classes import Teacher
from tests.support.log import BODY, Reader, make_article, make_user, signed_in
from tests.support.simulation import write_simulated

# `both` studies in the teacher's class, and teaches another that the pupil is in too.
PEOPLE = {"stranger", "pupil", "classmate", "teacher", "other", "both", "researcher", "head"}
CLASS = {"pupil", "classmate", "both"}
# Who gets anything but a 404 or the sign-in page. The addresses name the teacher's class and text,
# and the pupil's reading of it, word and private text.
ALLOWED = [
    (PEOPLE, "home try-word sign-up sign-in sign-out recover accept-invitation enter-code join"),
    (PEOPLE, "healthz"),
    (
        PEOPLE - {"stranger"},
        """recovery-code profile change-password check check-result words review words-csv
        words-anki word-files progress texts classes erase-text word-remove download-data
        delete-account""",
    ),
    (CLASS | {"teacher"}, "read"),
    ({"researcher", "head"}, "exports export-log studies study end-study tokens"),
    (
        {"researcher", "head"},
        """models model model-train model-search model-compare model-measure model-job
        model-job-progress model-job-cancel""",
    ),
    ({"researcher"}, "download-export revoke-token"),
    (set(), "api-readings metrics"),  # They take only a token.
    (CLASS, "studying leave-class read-assignment take-test"),
    ({"teacher", "both"}, "use-in-class"),
    (
        {"pupil"},
        """look-up mark-known unmark-known see toggle finish finished summary summary-feedback
        pasted word word-around word-together word-note word-known word-meaning""",
    ),
    (
        {"teacher"},
        """class class-settings archive-class add-teacher remove-teacher change-code cards pupils
        pupil reset-pupil remove-pupil bring-back choose-text intake forecast edit-text delete-text
        overview overview-xlsx overview-csv assignment assignment-xlsx assignment-csv
        delete-assignment make-assignment-test make-test test edit-test open-test delete-test
        print-test test-gift guardians""",
    ),
    (
        {"head"},
        """site manage-articles people withdraw-role cancel-invitation sources sources-follow
        sources-remove sources-import sources-stop status model-activate model-roll-back""",
    ),
]
WHO = {name: people for people, names in ALLOWED for name in names.split()}
# Each is in one text only: the pupil's private one, a public one that they read freely, and the
# teacher's.
PRIVATE, FREE, SHARED = "quixotic", "gregarious", "obsequious"


def routes(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield each.name, re.findall(r"<\w+:(\w+)>", prefix + str(each.pattern))


def story(word):
    return f"The {word} mayor had a protracted quarrel with the people of the town. {BODY}"


@pytest.fixture
def school(learner, settings):
    settings.AIDS_USE_ENCODER, settings.METRICS_TOKEN = False, "a token for the metrics"
    load_words(story(f"{PRIVATE} {FREE} {SHARED}"))
    make_article("A sample", f"{BODY} Sample.", is_sample=True, level="B2")
    teacher, both, other = Teacher(), Teacher("both"), Teacher("other")
    people = {
        "pupil": teacher.admit(both.admit(learner)),
        "classmate": teacher.admit("classmate", research=True),
        "both": teacher.admit(both.user),
        "teacher": teacher.user,
        "other": other.user,
        "researcher": make_user("researcher", role="researcher"),
        "head": make_user("head", role="administrator"),
    }
    learner.answer_research_notice(True)
    teacher.post("pupils", rows="name,level\nListed,B1\nGone,B1", under_16="True")
    listed, gone = teacher.classroom.members.filter(made_the_account=True).order_by("pk")
    teacher.post("remove-pupil", gone)
    assignment = teacher.assign(teacher.bring(f"The {SHARED} mayor", story(SHARED)))
    public = make_article("Public", f"{BODY} Public.")
    assignments = [assignment, teacher.assign(public), both.assign(public)]

    signed_in(learner).post("/texts/", {"title": f"My {PRIVATE} diary", "text": story(PRIVATE)})
    shelf.add_pasted()
    paste, free = learner.pastes.get(), make_article("Free", story(FREE))
    aids.prepare_pending()
    private = Reader(learner, paste.article).read(PRIVATE, "quarrel")
    private.client.post(f"/readings/{private.reading.pk}/summary/", {"text": story(PRIVATE)})
    Reader(learner, free).read(FREE, "quarrel")
    for each in assignments[::-1]:
        reader = Reader(learner, assignment=each).read("quarrel", "curbed", "protracted")
    reader.click(SHARED)
    reader.client.post(f"/readings/{reader.reading.pk}/summary/", {"text": BODY})
    for each in assignments[:2]:
        Reader(people["classmate"], assignment=each).read("quarrel", "protracted")
    quiz = teacher.make_test(assignment)
    teacher.post("open-test", quiz)
    token = invite("teacher").split("/")[2]
    values = {
        "classroom_id": teacher.classroom.pk,
        "code": teacher.classroom.code,
        "member_id": teacher.member(learner).pk,
        "article_id": assignment.article_id,
        "assignment_id": assignment.pk,
        "intake_id": teacher.classroom.intakes.get().pk,
        "quiz_id": quiz.pk,
        "table": "words",
        "reading_id": reader.reading.pk,
        "item_id": learner.items.get(lemma="quarrel").pk,
        "paste_id": paste.pk,
        "user_id": teacher.user.pk,
        "invitation_id": Invitation.objects.get().pk,
        "token": token,
        "version_id": shipped().pk,
        "job_id": TrainingJob.objects.create(action="train").pk,
        "export_id": people["researcher"].exports.create(way="page", status="failed").pk,
        "token_id": people["researcher"].tokens.create(name="Notebook").pk,
        "study_id": serving.start("Study", [None, None], people["researcher"]).pk,
    }
    special = {
        "try-word": {"token": 1},
        "bring-back": {"member_id": gone.pk},
        "reset-pupil": {"member_id": listed.pk},
    }

    def address(name, keys, **changes):
        given = values | special.get(name, {}) | changes
        return reverse(name, kwargs={key: given[key] for key in keys})

    return SimpleNamespace(**locals())


def ask(school, person, method, address):
    """Whatever it changes is undone."""
    with transaction.atomic():
        client = Client() if person == "stranger" else signed_in(school.people[person])
        response = client.generic(method, address)
        transaction.set_rollback(True)
    return response


def outcome(response):
    if response.status_code == 302 and response.url.startswith("/sign-in/"):
        return "sign in"
    assert response.status_code < 500
    return {401: "no token", 404: "hidden", 405: None}.get(response.status_code, "let in")


def content(response):
    """With what is inside a workbook or an Anki package."""
    if not (data := response.getvalue()).startswith(b"PK"):
        return data.lower()
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return b"".join(map(archive.read, archive.namelist())).lower()


def test_the_table_has_every_address_and_no_other():
    assert sorted(str(name) for name, _ in routes()) == sorted(WHO)


def test_everyone_gets_what_the_table_says(school):
    found, expected = {}, {}
    for name, keys in routes():
        for person in PEOPLE:
            answers = [
                ask(school, person, how, school.address(name, keys)) for how in ("GET", "POST")
            ]
            found[name, person] = set(map(outcome, answers)) - {None}
            refusal = "sign in" if person == "stranger" else "hidden"
            expected[name, person] = {"let in" if person in WHO[name] else refusal}
            page = answers[0]
            if "<html" in page.getvalue().decode(errors="ignore"):
                assert page.text.count("<h1") == 1, name
                assert page["Cache-Control"] == "no-store"
                assert "default-src 'self'" in page["Content-Security-Policy"]
    for person in ("pupil", "classmate", "researcher"):  # They see the list, but cannot add to it.
        expected["classes", person].add("hidden")
    for name in ("api-readings", "metrics"):
        expected |= {(name, person): {"no token"} for person in PEOPLE}
    expected["manage-articles", "head"].add("hidden")  # The empty form names no article.
    assert found == expected


def test_a_class_of_ones_own_opens_nothing_of_another(school):
    """`both` and `other` put their own class's number before the teacher's things."""
    for person in ("both", "other"):
        own = getattr(school, person).classroom.pk
        for name, keys in routes():
            if "classroom_id" in keys and set(keys) - {"classroom_id", "table"}:
                address = school.address(name, keys, classroom_id=own)
                answers = {outcome(ask(school, person, how, address)) for how in ("GET", "POST")}
                assert answers - {None} == {"hidden"}, name


def test_deleting_answers_alike_to_all_and_works_only_for_the_owner(school):
    pupil = school.people["pupil"]
    before = pupil.items.count(), pupil.articles.count()
    for person in sorted(school.people.values(), key=lambda each: each == pupil):
        assert (pupil.items.count(), pupil.articles.count()) == before
        signed_in(person).post(school.address("word-remove", ["item_id"]))
        signed_in(person).post(reverse("erase-text", args=[school.paste.article_id]))
    assert (pupil.items.count(), pupil.articles.count()) == (before[0] - 1, 0)


def test_a_canary_stays_with_those_who_may_see_its_text(school, command, tmp_path):
    pupil, heard = school.people["pupil"], {PRIVATE: set(), FREE: set(), SHARED: set()}
    choices = [
        {},
        {"article_id": school.paste.article_id, "reading_id": school.private.reading.pk},
        {
            "item_id": pupil.items.get(lemma=PRIVATE).pk,
            "member_id": school.teacher.member(pupil).pk,
        },
        {"classroom_id": school.both.classroom.pk, "member_id": school.both.member(pupil).pk},
        {"classroom_id": school.both.classroom.pk, "assignment_id": school.assignments[2].pk},
        {"classroom_id": school.other.classroom.pk, "article_id": school.public.pk},
    ]
    addresses = {school.address(name, keys, **each) for name, keys in routes() for each in choices}
    addresses |= {"/?q=mayor", school.teacher.url("choose-text") + "?q=mayor"}
    for person in PEOPLE:
        pages = [(each, ask(school, person, "GET", each)) for each in sorted(addresses)]
        if person != "stranger":
            # Examples and clouds quote other texts.
            reader = Reader(school.people[person], school.public)
            for word in ("quarrel", "protracted", "mayor"):
                pages.append(("panel", panel := reader.click(word)))
                pages.append(("cloud", reader.client.get(panel.context["around"])))
        for address, response in pages:
            for word, hearers in heard.items():
                # Anyone may come across the public text, but not in a page about the class.
                is_telling = word != FREE or re.match(r"/classes/\d+/(?!texts/)", address)
                if is_telling and word.encode() in content(response):
                    hearers.add(person)
    assert heard == {PRIVATE: {"pupil"}, FREE: set(), SHARED: CLASS | {"teacher"}}

    command("export_dlu", "--out", tmp_path / "log.jsonl", "--unfiltered")
    exported = (tmp_path / "log.jsonl").read_text()
    assert [word in exported for word in heard] == [False, True, False]


def test_a_canary_is_in_no_model_folder(school, command, tmp_path, clock):
    command("import_dlu", write_simulated(tmp_path / "pool.jsonl", 100), "--dataset", "pool")
    command("activate_model", "frequency")
    clock(hours=1)
    snapshot = take_snapshot(None)
    learned = {token for record in snapshot.train + snapshot.held_back for token in record.tokens}
    assert learned & {PRIVATE, FREE, SHARED} == {FREE}
    job = TrainingJob.objects.create(kind="words", status=Status.RUNNING)
    command("run_training_job", job.pk)
    job.refresh_from_db()
    assert job.status == Status.PROMOTED, job.log
    files = [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]
    stored = b"".join(path.read_bytes() for path in files) + job.log.encode()
    assert b"manifest" in " ".join(map(str, files)).encode()
    assert PRIVATE.encode() not in stored
    assert SHARED.encode() not in stored
