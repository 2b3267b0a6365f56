import pytest

from readassist.annotations import toolkit
from tests.dictionary.fixtures import load_words
from tests.support.log import make_article


@pytest.fixture(autouse=True)
def fresh_worker(monkeypatch):
    monkeypatch.setattr(toolkit, "_failures", {})


@pytest.fixture
def library(db):
    """Add an article for each text, titled by its keyword, with the dictionary's entries."""

    def add(**texts):
        load_words(" ".join(texts.values()))
        return [make_article(title, text) for title, text in texts.items()]

    return add
