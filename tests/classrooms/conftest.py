import pytest

from readassist.annotations.model_versions import register_shipped_model
from tests.dictionary.fixtures import load_words
from tests.support.classes import Teacher
from tests.support.log import BODY, TITLE


@pytest.fixture
def teacher(db):
    register_shipped_model()
    return Teacher()


@pytest.fixture
def dictionary(db):
    load_words(f"{TITLE} {BODY}")
