from dataclasses import replace

import pytest

from readassist.limits import rates


@pytest.fixture
def lower(monkeypatch):
    """Lowers a rate, where reaching the real one would take long."""

    def set_most(**most):
        for name, number in most.items():
            monkeypatch.setattr(rates, name, replace(getattr(rates, name), most=number))

    return set_most


@pytest.fixture(autouse=True)
def quick_hashes(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
