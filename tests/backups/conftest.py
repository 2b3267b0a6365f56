import sys

import pytest

from readassist.operations.backups import retention
from readassist.operations.backups.restoring import restore
from readassist.runtime import database, locks
from tests.backups.make_stored_site import STORED


@pytest.fixture(autouse=True)
def backups(monkeypatch, tmp_path):
    """The folder of automatic backups."""
    monkeypatch.setenv(retention.VARIABLE, str(tmp_path / "kept"))
    return tmp_path / "kept"


@pytest.fixture
def restorable(transactional_db):
    """This process stands for a stopped site, with nothing connected and no rows cached by id."""
    database.disconnect()
    with locks.connect() as session:
        session.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
    forget_cached_rows()
    yield
    forget_cached_rows()


@pytest.fixture
def first_site(restorable):
    restore(STORED / "first.zip", print, overwrite=True, safety=False)


def forget_cached_rows():
    for name, module in list(sys.modules.items()):
        if name.startswith("readassist."):
            for value in list(vars(module).values()):
                if hasattr(type(value), "cache_clear") and value.__module__ == name:
                    value.cache_clear()
