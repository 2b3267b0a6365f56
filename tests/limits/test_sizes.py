import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from tests.support.classes import Teacher
from tests.support.log import signed_in

MEGABYTE = 2**20


class Unread(io.RawIOBase):
    def read(self, size=-1):
        raise AssertionError("The body was read.")


def announce(user, address, size):
    browser = Client(enforce_csrf_checks=True)
    browser.cookies["csrftoken"] = "a" * 32
    if user:
        browser.force_login(user)
    body = {"CONTENT_TYPE": "multipart/form-data; boundary=x", "wsgi.input": Unread()}
    return browser.generic("POST", address, CONTENT_LENGTH=str(size), **body)


def test_a_body_that_is_too_large_is_refused_unread(learner):
    teacher = Teacher()
    for user, address, megabytes, cause in [
        (None, "/sign-in/", 3, "much too long"),
        (None, teacher.url("choose-text"), 3, "sign in before"),
        (None, teacher.url("choose-text"), 5000, "over 20 MB"),
        (learner, "/texts/", 3, "much too long"),
        (learner, reverse("word-files"), 8, "over 5 MB"),
        (teacher.user, teacher.url("pupils"), 5, "over 2 MB"),
        (teacher.user, teacher.url("choose-text"), 23, "over 20 MB"),
    ]:
        response = announce(user, address, megabytes * MEGABYTE)
        assert (response.status_code, cause in response.text) == (413, True), address


def test_the_check_above_would_notice_a_body_being_read(learner):
    with pytest.raises(AssertionError, match="was read"):
        announce(learner, reverse("word-files"), 3 * MEGABYTE)


def test_the_largest_file_is_taken_but_not_as_much_pasted_text(db):
    teacher = Teacher()
    browser, address = signed_in(teacher.user), teacher.url("choose-text")
    assert browser.post(address, {"text": "a" * 3 * MEGABYTE}).status_code == 413
    browser.post(address, {"file": SimpleUploadedFile("book.pdf", b"a" * 20 * MEGABYTE)})
    assert len(teacher.classroom.intakes.get().content) == 20 * MEGABYTE
