import json

import pytest

from readassist.annotations.model_versions import register_shipped_model
from tests.support.log import FIVE, Reader, make_user, signed_in


@pytest.fixture
def export(command, tmp_path):
    def run(*options):
        command("export_dlu", "--out", tmp_path / "out.jsonl", *options)
        return [json.loads(line) for line in (tmp_path / "out.jsonl").read_bytes().splitlines()]

    return run


@pytest.fixture
def volunteer(db):
    return make_user("volunteer", research=True)


@pytest.fixture
def six(article):
    """Six volunteers who have read the article: five speak Spanish, and one Welsh."""
    people = [make_user(f"reader{n}", research=True, l1="es" if n else "cy") for n in range(6)]
    for person in people:
        Reader(person, article).read(*FIVE)
    return people


@pytest.fixture
def researcher(db):
    register_shipped_model()
    client = signed_in(user := make_user("researcher", role="researcher"))
    client.user = user
    return client
