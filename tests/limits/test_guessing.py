"""Unless a test says otherwise, everyone in it is behind one address."""

import re

import pytest
from django.test import Client
from django.urls import reverse

from readassist.runtime.models import Counter
from tests.support.classes import Teacher
from tests.support.log import PASSWORD, make_user, signed_in

NEW = "another long walk"


def sign_in(browser, password=PASSWORD, name="ana"):
    return browser.post("/sign-in/", {"username": name, "password": password}).status_code


def guess_in_new_browsers(times, address="127.0.0.1"):
    return [sign_in(Client(REMOTE_ADDR=address), "wrong") for _ in range(times)]


def sign_up(browser, name):
    form = {"username": name, "password": PASSWORD, "cefr_self": "B1", "under_16": "False"}
    return browser.post("/sign-up/", form).status_code


@pytest.mark.parametrize("name", ["ana", "nobody"])
def test_a_browser_waits_after_eight_wrong_passwords_whoever_they_are_for(client, learner, name):
    spellings = [name, name.upper(), f" {name}", name.replace("n", "ｎ")] * 2
    assert [sign_in(client, "wrong", each) for each in spellings] == [200] * 8
    refusal = client.post("/sign-in/", {"username": name, "password": PASSWORD})
    assert refusal.status_code == 429
    assert 880 < int(refusal["Retry-After"]) <= 900
    assert "too many wrong tries. Please try again in 15 minutes." in refusal.text
    assert client.get("/settings/").status_code == 302


def test_trying_on_does_not_make_the_wait_longer(client, learner, clock):
    for _ in range(8):
        sign_in(client, "wrong")
    clock(minutes=14)
    assert sign_in(client) == 429
    clock(minutes=1)
    assert sign_in(client) == 302


def test_right_passwords_are_not_counted(client, learner):
    assert {sign_in(client) for _ in range(10)} == {302}


def test_two_hundred_pupils_who_all_mistype_get_in(db):
    for number in range(200):
        browser, name = Client(), make_user(f"pupil{number}").username
        assert [sign_in(browser, typed, name) for typed in ("oops", PASSWORD)] == [200, 302]


def test_a_classmate_who_keeps_guessing_stops_only_their_own_browser(client, learner):
    assert [sign_in(client, "wrong") for _ in range(50)].count(429) == 42
    assert sign_in(Client()) == 302


def test_guessing_without_cookies_ends_but_spares_the_owners_browser_and_home(client, learner):
    make_user("bob")
    assert (sign_in(client), sign_in(client, name="bob")) == (302, 302)
    client.post("/sign-out/")
    assert guess_in_new_browsers(45) == [200] * 40 + [429] * 5
    assert sign_in(Client()) == 429
    assert sign_in(Client(), name="bob") == 302
    assert sign_in(Client(REMOTE_ADDR="192.0.2.7")) == 302
    assert sign_in(client) == 302


def test_guessing_from_many_addresses_ends_and_a_new_password_ends_the_wait(learner, lower):
    lower(GUESSES_ANYWHERE=5)
    assert [guess_in_new_browsers(1, f"192.0.2.{n}")[0] for n in range(6)] == [200] * 5 + [429]
    learner.reset_password(NEW)
    assert sign_in(Client(), NEW) == 302


def test_a_browser_is_trusted_only_for_its_accounts_and_under_its_id(client, learner, lower):
    lower(GUESSES_AT_ADDRESS=1)
    make_user("bob")
    own = Client()
    assert (sign_in(own), sign_in(client, name="bob")) == (302, 302)
    guess_in_new_browsers(1)
    assert sign_in(client) == 429
    own.cookies["browser"] = "0" * 16 + own.cookies["browser"].value[16:]
    assert sign_in(own) == 429


def test_an_address_that_tries_many_names_gets_fewer_guesses_but_is_not_shut_out(learner, lower):
    lower(MISSES_AT_ADDRESS=5)
    make_user("bob")
    for number in range(7):
        sign_in(Client(), name=f"name{number}")
    assert guess_in_new_browsers(5) == [200] * 4 + [429]
    assert [sign_in(Client(), typed, "bob") for typed in ("oops", PASSWORD)] == [200, 302]


def test_recovery_codes_are_counted_apart_from_passwords(client, learner):
    form = {"username": "ana", "code": learner.issue_recovery_code(), "password": NEW}
    wrong = [client.post("/recover/", form | {"code": "AAAA"}).status_code for _ in range(8)]
    assert (wrong, client.post("/recover/", form).status_code) == ([200] * 8, 429)
    assert sign_in(client) == 302


def test_the_forms_that_ask_for_ones_own_password_share_a_count(learner):
    browser, pages = signed_in(learner), [reverse("change-password"), reverse("delete-account")]
    for page in pages * 4:
        assert browser.post(page, {"current": "wrong", "password": NEW}).status_code == 200
    for page in pages:
        assert browser.post(page, {"current": PASSWORD, "password": NEW}).status_code == 429
    assert sign_in(Client()) == 302


def test_wrong_join_codes_stop_only_whoever_typed_them(learner):
    link = f"/join/{Teacher().classroom.code}/"
    for guesser in (Client(), signed_in(learner)):
        assert {guesser.get(link).status_code for _ in range(12)} == {200}
        assert {guesser.get(f"/join/AAAA-{n}/").status_code for n in range(10)} == {404}
        assert guesser.get(link).status_code == 429
        assert Client().get(link).status_code == 200


def test_when_a_script_has_spent_the_schools_join_codes_pupils_sign_up_first(client, db, lower):
    lower(STRANGERS_JOIN_CODES=3)
    teacher = Teacher()
    assert [Client().get("/join/AAAA/").status_code for _ in range(4)] == [404] * 3 + [429]
    link = f"/join/{teacher.classroom.code}/"
    assert "sign in first" in client.get(link).text
    sign_up(client, "zoe")
    client.post(link, {"name": "Zoe"})
    assert teacher.classroom.members.get().name == "Zoe"


def test_sign_ups_end_for_one_browser_long_before_they_do_for_the_school(client, db, lower):
    lower(SIGN_UPS_IN_BROWSER=2, SIGN_UPS_AT_ADDRESS=4)
    assert [sign_up(client, f"same{n}") for n in range(5)] == [302] * 2 + [429] * 3
    assert [sign_up(Client(), f"other{n}") for n in range(3)] == [302, 302, 429]


def test_the_counts_name_nobody_and_depend_on_the_sites_secret(learner, settings):
    found = []
    for settings.SECRET_KEY in ("one secret", "another"):
        sign_in(Client(), "wrong", "nobody")
        found.append(set(Counter.objects.values_list("key", flat=True)))
        Counter.objects.all().delete()
    assert [len(keys) for keys in found] == [4, 4]
    assert not found[0] & found[1]
    assert all(re.fullmatch("[0-9a-f]{32}", key) for key in found[0])


def test_a_teacher_lets_in_a_pupil_whom_a_classmate_locked_out(learner):
    teacher = Teacher()
    member = teacher.member(teacher.admit(learner))
    guess_in_new_browsers(40)
    assert sign_in(pupil := Client()) == 429
    teacher.post("unlock-pupil", member)
    assert sign_in(pupil) == 302
    assert [teacher.post("unlock-pupil", member).status_code for _ in range(5)][-2:] == [200, 429]
