"""Fixtures for the site's tests."""

from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone

from readassist.annotations.model_versions import register_shipped_model
from tests.dictionary.fixtures import load_words
from tests.support.log import Reader, make_article, make_user


@pytest.fixture
def learner(db):
    register_shipped_model()  # As the site does when it starts.
    return make_user("ana")


@pytest.fixture
def article(db):
    return make_article()


@pytest.fixture
def reader(learner, article):
    """Ana, with the article open."""
    return Reader(learner, article)


@pytest.fixture
def opened(learner):
    """Ana opens a new article with this text, whose words are in the dictionary."""

    def open_text(text, **fields):
        load_words(text)
        return Reader(learner, make_article("Story", text, **fields))

    return open_text


@pytest.fixture
def clock(time_machine):
    """Moves the clock forward, by the arguments of a `timedelta`."""
    return lambda **amount: time_machine.move_to(timezone.now() + timedelta(**amount))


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
