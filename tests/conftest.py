import shutil

import pytest
from django.conf import settings

from readassist.runtime.postgres import EmbeddedPostgres

# With `-p no:django`, the library's tests run without loading the site.
pytest_plugins = [
    f"tests.support.{name}"
    for name in ("fixtures", "school", "servers", "web")
    if settings.configured
]


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """pytest-django asks for this before it creates the test database, and only then."""
    with EmbeddedPostgres(settings.HOME).in_use():
        yield


@pytest.fixture(autouse=True)
def empty_file_storage():
    yield
    if on_test_settings():
        shutil.rmtree(settings.MEDIA_ROOT, ignore_errors=True)


def pytest_unconfigure():
    if on_test_settings():
        shutil.rmtree(settings.HOME, ignore_errors=True)


def on_test_settings():
    """Under any other settings, these folders hold somebody's real data."""
    return settings.configured and getattr(settings, "TEMPORARY_HOME", False)
