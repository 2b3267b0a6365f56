"""Fixtures for the site's tests."""

from io import StringIO

import pytest
from django.core.management import call_command

from tests.support.log import Reader, make_article, make_user


@pytest.fixture
def learner(db):
    return make_user("ana")


@pytest.fixture
def article(db):
    return make_article()


@pytest.fixture
def reader(learner, article):
    """Ana, with the article open."""
    return Reader(learner, article)


@pytest.fixture
def command(db):
    """Run a management command, and return its exit status, output and errors."""

    def run(*args):
        out, err, status = StringIO(), StringIO(), 0
        try:
            call_command(*map(str, args), stdout=out, stderr=err)
        except SystemExit as stop:
            status = stop.code
        return status, out.getvalue(), err.getvalue()

    return run
