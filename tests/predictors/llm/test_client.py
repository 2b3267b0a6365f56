import threading
from dataclasses import replace

import pytest

from predictors.errors import InputError
from predictors.llm import client
from predictors.llm.client import ADDRESS_VARIABLE, KEY_VARIABLE
from predictors.lookup import EncoderUnavailable, load_model, train_model
from tests.predictors.chat_server import ChatServer, allowed_server, rare_words
from tests.predictors.simulated import document_of, simulate

pytestmark = pytest.mark.slow

KEY = "made-up-key-123"
TEXT = [document_of(["the", "abatement"])]


@pytest.fixture
def server(request, monkeypatch):
    client.REMEMBERED.clear()
    monkeypatch.setattr(client, "FIRST_WAIT", 0.001)
    server = allowed_server(request)
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    return server


@pytest.fixture
def other():
    server = ChatServer()
    yield server
    server.stop()


def train(server, **changes):
    chosen = {"endpoint": server.address, "shots": 0, "retries": 2} | changes
    model = train_model("prompted", simulate(learners=8), encoder="m", settings=chosen)
    server.requests.clear()
    return model


def test_the_key_is_sent_and_not_stored(server, tmp_path):
    train(server).save(tmp_path)
    assert (load_model(tmp_path).logits(TEXT)[0] > 0).tolist() == [False, True]
    [request] = server.requests
    assert request["path"] == "/v1/chat/completions"
    assert request["headers"]["Authorization"] == f"Bearer {KEY}"
    assert not any(KEY in path.read_text() for path in tmp_path.iterdir())


@pytest.mark.parametrize("names_another", [False, True])
def test_a_folder_alone_sends_nothing(names_another, server, other, tmp_path, monkeypatch):
    train(server).save(tmp_path)
    monkeypatch.setenv(ADDRESS_VARIABLE, other.address if names_another else "")
    with pytest.raises(EncoderUnavailable, match=f"set {ADDRESS_VARIABLE}"):
        load_model(tmp_path).logits(TEXT)
    assert server.requests == other.requests == []


@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_not_followed(status, server, other):
    server.reply = lambda question: (status, {"Location": other.address}, "")
    with pytest.raises(EncoderUnavailable, match="Redirects are not followed"):
        train(server)
    assert other.requests == []


def test_no_proxy_sees_a_plain_request(server, other, monkeypatch):
    monkeypatch.setenv("http_proxy", other.address)
    monkeypatch.setenv("no_proxy", "")
    train(server).logits(TEXT)
    assert (len(server.requests), other.requests) == (1, [])


@pytest.mark.parametrize(
    ("status", "calls", "message"),
    [(401, 1, KEY_VARIABLE), (404, 1, "--encoder"), (200, 1, "no chat"), (503, 3, "is running")],
)
def test_a_failure_gets_a_message_without_the_key(status, calls, message, server):
    server.reply = lambda question: (status, {}, f"Refused {KEY}")
    with pytest.raises(EncoderUnavailable, match=message) as raised:
        train(server)
    assert KEY not in str(raised.value)
    assert len(server.requests) == calls


def test_a_busy_server_is_asked_again_when_it_says(server, monkeypatch):
    model, waits = train(server), []
    monkeypatch.setattr(client, "sleep", waits.append)
    busy = [(429, {"Retry-After": seconds}, "") for seconds in ("9999", "7")]
    server.reply = lambda question: busy.pop() if busy else rare_words(question)
    assert model.logits(TEXT)[0][1] > 0
    assert waits == [7, 60]


def test_a_slow_or_stopped_server_gets_a_message(server):
    model, done = train(server, retries=0), threading.Event()
    patient = model.scorer.client
    model.scorer.client = replace(patient, settings=replace(patient.settings, timeout=0.1))
    server.reply = lambda question: done.wait(60) and rare_words(question)
    with pytest.raises(EncoderUnavailable, match="timed out"):
        model.logits(TEXT)
    done.set()
    server.stop()
    with pytest.raises(EncoderUnavailable, match="Check that it is running"):
        model.logits(TEXT)


def test_a_secret_in_the_wrong_place_is_refused_and_not_shown(server, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, f"{KEY}\nX: y")
    address = server.address
    for endpoint in (address, address.replace("//", f"//me:{KEY}@"), f"{address}?key={KEY}"):
        with pytest.raises(InputError, match=KEY_VARIABLE) as raised:
            train(server, endpoint=endpoint)
        assert KEY not in str(raised.value)
    assert server.requests == []
