import pytest

from readassist.annotations.models import Aids, Sentence
from readassist.annotations.pipeline import PrepareArticle
from readassist.browse.models import Paste
from readassist.browse.pasting import AddPaste
from readassist.library.classifying import is_english
from readassist.library.models import Article, ArticleVersion
from readassist.vocabulary.models import Item, Meeting
from tests.dictionary.fixtures import load_words
from tests.support.jobs import run_jobs
from tests.support.log import BODY, Reader, as_text, make_user, signed_in

TEXT = "My aunt keeps a secret xylophone in the attic. She plays the xylophone at night."


def paste(user, text=TEXT, title=""):
    """Returns the answer to the page's first poll after the worker has been."""
    client = signed_in(user)
    sent = client.post("/texts/", {"title": title, "text": text}, headers={"HX-Request": "true"})
    address = f"/texts/pasted/{sent.context['paste'].pk}/"
    assert client.get(address).status_code == 204
    run_jobs("AddPaste")
    return client.get(address, headers={"HX-Request": "true"})


def test_a_pasted_text_is_read_like_any_other_and_by_nobody_else(learner):
    address = paste(learner)["HX-Redirect"]
    assert "attic" in signed_in(learner).get(address).text
    assert Article.objects.get().title == "My aunt keeps a secret xylophone in the…"
    assert Paste.objects.get().text == ""
    boss = signed_in(make_user("boss", role="administrator"))
    assert boss.get(address).status_code == 404
    assert boss.get(f"/texts/pasted/{Paste.objects.get().pk}/").status_code == 404
    boss.post(f"/texts/{Article.objects.get().pk}/erase")
    assert Article.objects.exists()
    for page in ("/", "/?q=attic", "/texts/", "/site/"):
        assert "xylophone" not in boss.get(page).text


def test_a_text_pasted_twice_or_already_in_the_library_is_not_copied(learner, article, command):
    assert paste(learner)["HX-Redirect"] == paste(learner, title="Again")["HX-Redirect"]
    assert paste(learner, BODY)["HX-Redirect"] == f"/articles/{article.pk}/"
    command("archive_articles", article.pk)
    assert signed_in(learner).get(paste(learner, BODY)["HX-Redirect"]).status_code == 200


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "paste or type"),
        ("12 + 3", "no words"),
        ("https://example.org/a", "a link"),
        ("word " * 7000, "30,000 or fewer"),
    ],
    ids=range(4),
)
def test_a_text_that_cannot_be_read_comes_back_with_the_cause(learner, text, cause):
    page = signed_in(learner).post("/texts/", {"title": "Kept", "text": text}).text
    assert cause in page
    assert text.strip() in page
    assert 'value="Kept"' in page
    assert not Paste.objects.exists()


def test_a_text_in_another_language_comes_back_and_is_forgotten_after_a_day(learner, clock):
    spanish = "Los agricultores temen que la sequía arruine la próxima cosecha del valle entero."
    page = as_text(paste(learner, spanish))
    assert "does not look like English" in page
    assert spanish in page
    clock(days=2)
    run_jobs("AddPaste")
    assert not Paste.objects.exists()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (BODY, True),
        ("£5 café", True),
        ("Xi Jinping met Recep Tayyip Erdoğan in Samarkand, and they talked about trade.", True),
        ("Die Bauern fürchten, dass die Dürre ihre nächste Ernte völlig zerstören wird.", False),
        ("Les agriculteurs craignent que la sécheresse ne ruine leur prochaine récolte.", False),
        ("Фермеры боятся засухи.", False),
        ("农民担心干旱。", False),
    ],
    ids=range(7),
)
def test_english_is_told_from_other_languages(text, expected):
    assert is_english(text) == expected


def test_deleting_a_text_leaves_no_sentence_of_it_but_keeps_the_words(learner):
    load_words(TEXT)
    paste(learner)
    reader = Reader(learner, Article.objects.get()).read("attic")
    reader.client.post(f"/readings/{reader.reading.pk}/summary/", {"text": TEXT})
    for _ in range(2):
        gone = reader.client.post(f"/texts/{reader.reading.article_id}/erase")
        assert gone.status_code == 302
    assert not any(model.objects.exists() for model in (ArticleVersion, Sentence, Meeting, Paste))
    assert Item.objects.get().lemma == "attic"
    assert "a____" in as_text(reader.client.get("/review/"))


def test_a_pasted_text_does_not_wait_for_the_sweep_of_the_library(learner, article, settings):
    settings.AIDS_USE_ENCODER = False
    paste = learner.pastes.create(text=TEXT)
    assert AddPaste.lane != PrepareArticle.lane
    PrepareArticle.sweep()
    run_jobs("AddPaste")
    paste.refresh_from_db()
    assert paste.article and not Aids.objects.exclude(recipe="").exists()
    run_jobs("PrepareArticle")
    assert Aids.objects.exclude(recipe="").count() == 2
