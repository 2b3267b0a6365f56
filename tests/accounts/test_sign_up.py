import re

import pytest

from readassist.accounts import models
from readassist.accounts.invitations import announce_administrator_link
from readassist.accounts.models import User
from tests.support.log import PASSWORD, make_user, signed_in

pytestmark = pytest.mark.django_db
FORM = {"username": "Zoë", "password": PASSWORD, "cefr_self": "B2", "under_16": "False"}


def test_signing_up_needs_no_language_and_leaves_research_off(client):
    page = client.post("/sign-up/", FORM, follow=True)
    user = User.objects.get()
    assert (user.l1, user.cefr_self, user.role) == ("", "B2", "learner")
    assert not user.agreed_to_research
    assert user.has_recovery_code(page.context["code"])


def test_nothing_is_chosen_for_the_learner(client):
    assert " checked" not in client.get("/sign-up/").text


def test_the_recovery_code_is_shown_once(client):
    client.post("/sign-up/", FORM, follow=True)
    assert client.get("/recovery-code/").context["code"] is None


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"cefr_self": ""}, "cefr_self"),
        ({"under_16": ""}, "under_16"),
        ({"l1": "xx"}, "l1"),
        ({"password": "password"}, "password"),
        ({"username": "ANA"}, "username"),
        ({"username": "<b>x</b>"}, "username"),
        ({"username": "a\0"}, "username"),
    ],
)
def test_a_mistake_is_named_and_creates_nobody(client, learner, change, field):
    page = client.post("/sign-up/", FORM | change)
    assert list(page.context["form"].errors) == [field]
    assert User.objects.count() == 1


def test_nobody_chooses_their_own_role(client):
    client.post("/sign-up/", FORM | {"role": "administrator"})
    assert not User.objects.get().is_administrator


def test_consent_records_its_notice_and_lapses_with_a_new_one(client, monkeypatch):
    client.post("/sign-up/", FORM | {"research": "on"})
    user = User.objects.get()
    assert user.consents.get().notice_version == models.RESEARCH_NOTICE_VERSION
    assert user.agreed_to_research
    monkeypatch.setattr(models, "OLDEST_NOTICE_FOR_EXPORTS", models.RESEARCH_NOTICE_VERSION + 1)
    assert not user.agreed_to_research


def test_a_childs_yes_is_not_kept(client):
    client.post("/sign-up/", FORM | {"under_16": "True", "research": "on"})
    assert not User.objects.get().agreed_to_research
    assert "does not count yet" in client.get("/settings/").text


@pytest.mark.parametrize(
    ("age", "under_16", "ticked", "counts"),
    [(13, True, True, True), (13, True, False, False), (13, False, False, True),
     (18, False, False, False), (18, False, True, True), (18, True, True, False)],
)  # fmt: skip
def test_another_age_of_consent(client, settings, age, under_16, ticked, counts):
    settings.AGE_OF_CONSENT = age
    assert f"I am {age} or older" in client.get("/sign-up/").text
    client.post("/sign-up/", FORM | {"under_16": under_16, "is_of_age": ticked, "research": "on"})
    assert User.objects.get().agreed_to_research == counts


def test_withdrawing_adds_to_the_record():
    user = make_user("ana", research=True)
    signed_in(user).post("/settings/", {"cefr_self": "C1", "under_16": "False", "l1": "tr"})
    user.refresh_from_db()
    assert (user.l1, user.cefr_self) == ("tr", "C1")
    assert list(user.consents.order_by("pk").values_list("agreed", flat=True)) == [True, False]


def printed_links():
    lines = []
    announce_administrator_link(base_url="", say=lines.append)
    return re.findall(r"/invitations/\w+/", " ".join(lines))


def test_the_administrators_link_works_once(client):
    [old], [link] = printed_links(), printed_links()
    assert client.get(old).status_code == 404
    client.post(link, FORM)
    assert User.objects.get().is_administrator
    assert client.post(link, FORM | {"username": "second"}).status_code == 404
    assert printed_links() == []
