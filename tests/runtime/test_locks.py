import pytest
from django.db import connection

from readassist.runtime.locks import advisory_lock, is_locked

pytestmark = pytest.mark.django_db


def test_a_held_lock_is_refused_until_it_is_released():
    with advisory_lock("training", wait=True) as first:
        with advisory_lock("training", wait=False) as second:
            assert (first, second) == (True, False)
        assert is_locked("training")
    assert not is_locked("training")


def test_names_are_independent():
    with advisory_lock("one", wait=False), advisory_lock("two", wait=False) as got:
        assert got


def test_an_error_releases_the_lock():
    with pytest.raises(ZeroDivisionError), advisory_lock("training", wait=False):
        raise ZeroDivisionError
    assert not is_locked("training")


def test_losing_the_connection_does_not_fail_the_holder():
    with advisory_lock("training", wait=False), connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE locktype = 'advisory'"
        )
        assert not is_locked("training")
