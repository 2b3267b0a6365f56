import re

import pytest
from django.core.management import CommandError

from tests.support.log import PASSWORD, signed_in

NEW = "another long walk"


def can_sign_in(client, password, name="ana"):
    return client.post("/sign-in/", {"username": name, "password": password}).status_code == 302


def test_the_name_may_be_typed_in_any_case(client, learner):
    assert not can_sign_in(client, "wrong")
    assert can_sign_in(client, PASSWORD, name="ANA")


def test_a_recovery_code_works_once_however_it_is_typed(client, learner):
    typed = learner.issue_recovery_code().lower().replace("-", " ")
    form = {"username": "ana", "code": typed, "password": NEW}
    assert client.post("/recover/", form).status_code == 302
    assert "not right" in client.post("/recover/", form | {"password": PASSWORD}).text
    assert can_sign_in(client, NEW)


@pytest.mark.parametrize("code", ["AAAA-AAAA-AAAA-AAAA", "-"])
@pytest.mark.parametrize("name", ["ana", "nobody"])
def test_a_wrong_code_changes_nothing(client, learner, name, code):
    page = client.post("/recover/", {"username": name, "code": code, "password": NEW})
    assert "not right" in page.text
    assert can_sign_in(client, PASSWORD)


def test_changing_the_password_needs_the_old_one_and_ends_other_sessions(learner):
    here, elsewhere = signed_in(learner), signed_in(learner)
    assert "not right" in here.post("/settings/password/", {"current": "x", "password": NEW}).text
    here.post("/settings/password/", {"current": PASSWORD, "password": NEW})
    assert here.get("/settings/").status_code == 200
    assert elsewhere.get("/settings/").status_code == 302


def test_the_operator_can_reset_a_password(client, learner, command):
    old_code = learner.issue_recovery_code()
    password, code = re.findall(r": (\S+)", command("reset_password", "Ana")[1])
    learner.refresh_from_db()
    assert can_sign_in(client, password)
    assert learner.has_recovery_code(code)
    assert not learner.has_recovery_code(old_code)
    with pytest.raises(CommandError, match="Nobody is called 'bob'"):
        command("reset_password", "bob")
