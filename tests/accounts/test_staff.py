from urllib.parse import urlsplit

import pytest

from readassist.accounts.models import Invitation, User
from tests.support.classes import Teacher
from tests.support.log import PASSWORD, make_user, signed_in


@pytest.fixture
def administrator(db):
    return signed_in(make_user("head", role="administrator"))


def invite(administrator, role):
    page = administrator.post("/site/people/", {"role": role, "note": "Ms Rao"}, follow=True)
    return urlsplit(page.context["link"] or "").path


@pytest.mark.parametrize("role", ["teacher", "researcher"])
def test_an_invitation_makes_one_account_with_its_role(administrator, client, role):
    link = invite(administrator, role)
    assert link not in administrator.get("/site/people/").text
    client.post(link, {"username": "rao", "password": PASSWORD, "research": "on"})
    user = User.objects.get(username="rao")
    assert (user.role, user.under_16, user.agreed_to_research) == (role, False, False)
    assert client.get(link).status_code == 404


def test_links_end_and_make_no_administrator(administrator, client, clock):
    assert invite(administrator, "administrator") == ""
    cancelled, old = invite(administrator, "teacher"), invite(administrator, "teacher")
    administrator.post(f"/site/invitations/{Invitation.objects.earliest('pk').pk}/cancel")
    assert [client.get(link).status_code for link in (cancelled, old)] == [404, 200]
    clock(days=15)
    assert client.get(old).status_code == 404


@pytest.mark.parametrize(("is_class_account", "role"), [(False, "teacher"), (True, "learner")])
def test_a_learner_can_keep_their_account(administrator, is_class_account, role):
    user = make_user("ana", is_class_account=is_class_account)
    signed_in(user).post(invite(administrator, "teacher"), {"keep_account": ""})
    user.refresh_from_db()
    assert user.role == role


def test_without_the_role_a_teacher_loses_their_classes(administrator):
    teacher = Teacher()
    assert teacher.get("pupils").status_code == 200
    administrator.post(f"/site/people/{teacher.user.pk}/withdraw")
    assert teacher.get("pupils").status_code == 404
