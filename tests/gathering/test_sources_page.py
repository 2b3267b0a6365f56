import pytest
from django.urls import reverse

from readassist.library.models import ArchiveImport, Feed, Stage
from tests.support.log import make_user, signed_in

URL = "https://news.example.org/feed"
ACTIONS = ("sources-follow", "sources-remove", "sources-import", "sources-stop")


@pytest.fixture
def post(db, web, settings):
    settings.WIKINEWS_URL = f"{web.url}/dump"
    client = signed_in(make_user("root", role="administrator"))
    yield lambda name, **data: client.post(reverse(name), data, follow=True).text
    assert web.connections == [], "No page may wait for another server."


def test_only_the_administrator_may_use_it(learner):
    client = signed_in(learner)
    assert client.get(reverse("sources")).status_code == 404
    assert {client.post(reverse(name), {"url": URL}).status_code for name in ACTIONS} == {404}


def test_a_feed_is_followed_once_and_removed(post):
    assert "for the first time" in post("sources-follow", url=" news.example.org/feed ")
    assert "follows this feed already" in post("sources-follow", url=URL)
    assert "follows no feeds" in post("sources-remove", url=URL)


@pytest.mark.parametrize(
    ("url", "cause"),
    [("file:///a", "Only http and https"), (f"{URL}/{'é' * 900}", "longer than"), ("", "required")],
    ids=["scheme", "length", "empty"],
)
def test_a_bad_address_is_refused_with_its_cause(post, url, cause):
    assert cause in post("sources-follow", url=url)
    assert not Feed.objects.exists()


def test_a_feeds_words_stay_text(post):
    Feed.objects.create(url=URL, title="<b>a", problem="<b>b", polled_at="2024-03-01T10:00Z")
    page = post("sources-stop")
    assert ("<b>" in page, page.count("&lt;b&gt;")) == (False, 2)


def test_the_button_starts_one_import_which_can_be_stopped(post):
    assert "greater than or equal to 1" in post("sources-import", limit=0)
    assert "every 1s" in post("sources-import", limit=5)
    assert "being imported already" in post("sources-import", limit="")
    assert "every 1s" not in post("sources-stop")
    post("sources-import", limit="")
    started = ArchiveImport.objects.order_by("pk").values_list("limit", "stage")
    assert list(started) == [(5, Stage.STOPPED), (None, Stage.WAITING)]
