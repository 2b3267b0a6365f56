import json
import logging

import pytest
from django.db import OperationalError

from readassist.accounts import codes
from readassist.runtime.logs import Json, Plain


@pytest.mark.parametrize(
    ("error", "status", "described"),
    [
        (KeyError("ana's word"), 500, "KeyError"),
        (OperationalError("disk full\nDETAIL: ana's word"), 503, "OperationalError: disk full"),
    ],
)
def test_a_failed_request_is_logged_by_its_route_and_without_values(
    db, client, caplog, monkeypatch, error, status, described
):
    def fail(_):
        raise error

    monkeypatch.setattr(codes, "digest", fail)
    client.raise_request_exception = False
    with caplog.at_level(logging.ERROR):
        assert client.get("/invitations/a-secret/").status_code == status
    [record] = caplog.records
    line = json.loads(Json().format(record))
    assert (line["message"], line["error"]) == (
        f"{status} for /invitations/<str:token>/",
        described,
    )
    assert line["frames"][-1].endswith("in fail")
    for written in (Json().format(record), Plain().format(record)):
        assert "a-secret" not in written
        assert "ana's" not in written
