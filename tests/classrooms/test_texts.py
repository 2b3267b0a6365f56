"""Bringing a text, its forecast, and reading it as an assignment."""

import io
import re
import zipfile

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from readassist.annotations.models import unpack
from readassist.annotations.pipeline import pending
from readassist.classrooms.models import Intake
from readassist.library.importers import isolated
from readassist.library.models import Article
from tests.support.classes import Teacher, in_days
from tests.support.forms import values_in
from tests.support.log import BODY, TITLE, Reader, as_text, make_article, signed_in, take_check
from tests.support.web import serving

DIALOGUE = """At the port
Dr Okafor: Why were the exports curbed?
Zoë: There was a protracted quarrel.
Dr Okafor: That sounds onerous!
Zoë: It was."""
GRIM = "A gunman was jailed for the murder of a despondent mayor in the town on Monday."
SPANISH = (
    "Los funcionarios frenaron las exportaciones después de una larga disputa con los obreros."
)


def upload(teacher, name, content):
    return teacher.wait(teacher.post("choose-text", file=SimpleUploadedFile(name, content)))


def shares(teacher, article):
    found = teacher.get("forecast", article).context["forecast"]
    return dict(zip(found.words.names, found.shares, strict=True))


def bomb():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 11 * 2**20)
    return out.getvalue()


def test_a_file_is_shown_before_it_is_saved(teacher):
    preview = upload(
        teacher, "menu.html", "<h1>Prices</h1><p>A £5 café</p><p>Then rain</p>".encode("cp1252")
    )
    assert preview.context["form"].initial["text"] == "A £5 café\n\nThen rain"
    assert not Article.objects.exists()
    article = teacher.save(preview, title="Menu").context["article"]
    assert (article.title, article.visibility, article.owner) == ("Menu", "classes", teacher.user)
    assert list(Intake.objects.values_list("content", "drafts")) == [(None, [])]


def test_the_teacher_picks_one_text_of_several(teacher):
    rows = "title,text\nOne,The first story is short.\nBroken\nTwo,The second story is long.\n"
    parts = upload(teacher, "book.csv", rows.encode())
    assert "Left out: line 3" in as_text(parts)
    for number, title in ((2, "Two"), (1, "One")):
        preview = teacher.client.get(parts.request["PATH_INFO"], {"part": number})
        assert teacher.save(preview).context["article"].title == title


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", SPANISH.encode(), "not in English"),
        ("a.docx", bomb(), "unpacks to over 10 MB"),
        ("a.pdf", b"%PDF-1.4 and no more", "damaged"),
    ],
    ids=["spanish", "archive", "damaged"],
)
def test_a_refused_file_gets_its_cause(teacher, name, content, cause):
    assert cause in as_text(upload(teacher, name, content))


def test_limits(teacher, monkeypatch):
    large = SimpleUploadedFile("a.txt", b"x" * (20 * 2**20 + 1))
    assert "over 20 MB" in as_text(teacher.post("choose-text", file=large))
    assert "100,000 or fewer" in as_text(teacher.post("choose-text", text="word " * 20_001))
    assert "one of the three" in as_text(teacher.post("choose-text"))
    assert not Intake.objects.exists()
    refused = teacher.save(teacher.post("choose-text", text=f"Hola\n\n{SPANISH}"))
    assert "not in English" in as_text(refused)
    assert refused.context["form"].initial["text"] == SPANISH
    monkeypatch.setattr(isolated, "MOST_SECONDS", 0.01)
    assert "took over" in as_text(upload(teacher, "a.txt", b"A short text."))


def test_an_address_is_fetched_only_where_that_is_allowed(teacher, monkeypatch):
    with serving() as server:
        address = server.page("/story", f"<h1>{TITLE}</h1><p>{BODY}</p>")
        assert "private or local" in as_text(
            teacher.wait(teacher.post("choose-text", address=address))
        )
        assert server.requests == []
        # The reading process loads its own settings, and those for tests allow no host.
        monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "readassist.settings")
        monkeypatch.setenv("READASSIST_PRIVATE_HOSTS", server.host)
        preview = teacher.wait(teacher.post("choose-text", address=address))
    assert teacher.save(preview).context["article"].url == address


def test_a_dialogue_keeps_its_turns_and_its_speakers_are_no_words(teacher, learner):
    preview = teacher.post("choose-text", text=DIALOGUE)
    article = teacher.save(preview).context["article"]
    assert (article.title, article.is_dialogue, article.word_count) == ("At the port", True, 18)
    reader = Reader(teacher.admit(learner), assignment=teacher.assign(article)).read("curbed")
    assert '<p data-p="2"><b class="speaker">Zoë:</b> <span' in reader.page.text
    assert reader.outcome.labels[reader.index("Okafor:")] == -100


def test_a_dialogue_in_markdown_and_a_tick_without_turns(teacher):
    bold = re.sub(r"(?m)^(.*?:)", r"**\1**", DIALOGUE)
    article = teacher.save(upload(teacher, "talk.md", f"# {bold}".encode())).context["article"]
    assert article.current_version.text == DIALOGUE.replace("\n", "\n\n")
    assert "found no turns" in as_text(
        teacher.post(
            "edit-text",
            article,
            title="T",
            text=BODY,
            is_dialogue="on",
            version=article.current_version_id,
        )
    )


def test_the_forecast_names_words_pupils_and_easier_words(teacher, dictionary, article):
    assert "for usual B1 learners" in as_text(teacher.get("forecast", article))
    teacher.admit("weak", cefr_self="A1")
    teacher.admit("strong", cefr_self="C2")
    page = teacher.get("forecast", article)
    found, to_teach = page.context["forecast"], page.context["to_teach"]
    assert [each.member.name for each in found.too_hard_for] == ["Weak"]
    assert [each.member.name for each in found.manageable_for] == ["Strong"]
    synonyms = {row.meaning.lemma: row.synonyms for row in to_teach}
    assert {"despondent", "onerous", "protracted"} <= set(synonyms)
    assert {"Lagos", "family", "the"}.isdisjoint(synonyms)
    assert "long" in synonyms["protracted"]


def test_it_learns_from_checks_and_this_class_and_from_nothing_else(teacher, learner, article):
    teacher.admit(learner)
    first = shares(teacher, article)
    words = ("curbed", "boon", "quarrel", "mayor", "onerous", "ships", "family")
    Reader(learner, make_article("Free", f"{BODY} Free.")).read(*words)
    other = Teacher("other")
    other.admit(learner)
    Reader(learner, assignment=other.assign(other.bring())).read(*words)
    learner.refresh_from_db()
    assert learner.cefr_estimated
    assert shares(teacher, article) == first

    take_check(learner, lambda word: 0 < word.rank < 300)
    checked = shares(teacher, article)
    assert checked["mayor"] > first["mayor"]
    Reader(learner, assignment=teacher.assign(teacher.bring())).read("family")
    after = shares(teacher, article)
    assert after["mayor"] < checked["mayor"] / 2
    assert after["family"] / after["home"] > 2 * checked["family"] / checked["home"]


def test_editing_updates_the_forecast_and_assigning_freezes_it(teacher, learner):
    teacher.admit(learner)
    public = make_article(source="Wikinews", licence="CC BY 2.5")
    copy = teacher.edit(public, text=BODY.replace("despondent", "sad"))
    assert (copy.source, copy.licence) == ("Wikinews (adapted)", "CC BY 2.5")
    assert "despondent" in shares(teacher, public)
    seen = shares(teacher, copy)
    assert "despondent" not in seen
    old_version = copy.current_version_id
    assignment = teacher.assign(copy)
    np.testing.assert_allclose(unpack(assignment.forecast), list(seen.values()), atol=1e-3)
    frozen = [row.forecast for row in teacher.report(assignment).rows]

    assert teacher.edit(copy, title="Brevity", text="The mayor was glum.") == copy
    assert "glum" in shares(teacher, copy)
    take_check(learner, lambda word: False)
    assert [row.forecast for row in teacher.report(assignment).rows] == frozen
    Reader(learner, copy).read()
    page = Reader(learner, copy).page
    assert "mayor was sad" in as_text(page)
    assert "Brevity" not in as_text(page) + as_text(signed_in(learner).get("/"))
    late = teacher.post("forecast", copy, due_on=in_days(1), version=old_version)
    assert "just been edited" in as_text(late)


@pytest.mark.parametrize("is_applied", [True, False])
def test_an_edit_from_an_older_tab_is_held_back_once(teacher, is_applied):
    article = teacher.bring()
    older = values_in(teacher.get("edit-text", article))
    first = teacher.post("edit-text", article, **older | {"text": "The first tab wrote this."})
    if is_applied:
        teacher.wait(first)
    warned = teacher.post("edit-text", article, **older | {"text": "Mine."})
    assert "changed somewhere else" in as_text(warned)
    assert "Mine" in as_text(teacher.wait(teacher.post("edit-text", article, **values_in(warned))))


def test_an_edit_that_the_worker_sent_back_does_not_undo_a_later_one(teacher):
    article = teacher.bring()
    spanish = "El alcalde de la ciudad dijo que los barcos tendrán que esperar una semana más."
    refused = teacher.save(teacher.get("edit-text", article), text=spanish)
    teacher.edit(article, text="The second tab wrote this.")
    mine = values_in(refused) | {"text": "This is my own text."}
    warned = teacher.client.post(refused.request["PATH_INFO"], mine)
    assert "changed somewhere else" in as_text(warned)
    assert teacher.save(warned, **mine).context["article"].current_version.body == mine["text"]


@pytest.mark.parametrize("is_archived", [False, True])
def test_an_edit_that_was_not_assigned_reaches_no_pupil(teacher, learner, dictionary, is_archived):
    article = teacher.bring()
    reader = Reader(teacher.admit(learner), assignment=teacher.assign(article)).read("quarrel")
    reader.client.post(f"/readings/{reader.reading.pk}/summary/", {"text": BODY})
    teacher.edit(article, title="Answerkey edition", text=f"{BODY} The answerkey is quarrel.")
    if is_archived:
        teacher.post("archive-class")
    titled = [
        f"/articles/{article.pk}/",
        f"/readings/{reader.reading.pk}/",
        f"/readings/{reader.reading.pk}/summary/",
        f"/words/{learner.items.get().pk}/",
        "/summaries/",
        "/settings/my-data.json",
    ]
    for address in [*titled, "/", "/?q=quarrel", "/review/"]:
        page = reader.client.get(address, follow=True).getvalue().decode()
        assert "answerkey" not in page.lower(), address
        assert address not in titled or TITLE in page, address
    assert Reader(learner, article).click("quarrel").status_code == 200


def test_assigning_needs_a_date_to_come_and_happens_once(teacher, article):
    page = teacher.post("forecast", article, due_on=in_days(-2), version=article.current_version_id)
    assert "This day has passed" in as_text(page)
    assignment = teacher.assign(article)
    page = teacher.post("forecast", article, due_on=in_days(3), version=article.current_version_id)
    assert (page.context["assignment"].due_on, assignment.due_on) == (in_days(7), in_days(7))
    assert "nothing was changed" in as_text(page)
    make_article("Newer", "A newer story has come in.")
    assert pending("any").first() == article


@pytest.mark.parametrize("highlights", [True, False])
def test_the_teacher_decides_on_highlights(teacher, learner, article, highlights):
    learner.highlights_on = not highlights
    learner.save()
    teacher.admit(learner)
    assignment = teacher.assign(article, highlights=highlights)
    reader = Reader(learner, article)
    assert reader.reading.conditions == {"assignment": assignment.pk}
    assert reader.reading.highlights_on == highlights
    assert ('<label class="switch" hidden>' in reader.page.text) != highlights
    assert highlights or 'class="highlight"' not in reader.page.text
    assert "Your teacher sees" in as_text(reader.page)


def test_reading_before_after_and_for_another_class_is_kept_apart(teacher, learner, article):
    other = Teacher("other")
    for each in (teacher, other):
        each.admit(learner)
    before = Reader(learner, article)
    before.take_time()
    before.click("mayor")
    ours, theirs = teacher.assign(article, days=1), other.assign(article, days=2)
    first = Reader(learner, article)
    first.take_time()
    first.see()
    Reader(learner, assignment=theirs).read("quarrel")
    assert Reader(learner, assignment=ours).reading == first.reading != before.reading
    first.read("boon")
    before.click("ships")
    assert Reader(learner, article).read("curbed").reading.conditions == {}
    assert [row.word for row in teacher.report(ours).hardest] == ["boon"]
    assert [row.word for row in other.report(theirs).hardest] == ["quarrel"]


def test_grim_news_reaches_a_class_account_only_when_it_is_assigned(teacher):
    grim = make_article("Gunman jailed", GRIM)
    adults = [teacher.admit("listed", is_class_account=True), teacher.admit("own")]

    def offered():
        return ["Gunman" in signed_in(each).get("/?q=mayor").text for each in adults]

    assert offered() == [False, True]
    assert "May be violent" in as_text(teacher.get("forecast", grim))
    teacher.assign(grim)
    assert offered() == [True, True]


def test_deleting_a_text_keeps_what_pupils_read(teacher, learner):
    unread, read = teacher.bring("Unread", "Nobody reads this."), teacher.bring()
    assignment = teacher.assign(read)
    reader = Reader(teacher.admit(learner), read).read("boon")
    assert "Delete its assignments first" in as_text(teacher.post("delete-text", read))
    teacher.post("delete-assignment", assignment)
    for each in (unread, read):
        teacher.post("delete-text", each)
    assert list(Article.objects.values_list("title", "is_archived")) == [(TITLE, True)]
    assert reader.outcome.lookups
