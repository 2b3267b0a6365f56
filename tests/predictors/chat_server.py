"""A mock of an OpenAI-compatible server on loopback. By default it lists the rare words."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from predictors.lexicon.frequency import zipf
from predictors.llm.client import ADDRESS_VARIABLE, KEY_VARIABLE


def completion(content):
    return 200, {}, json.dumps({"choices": [{"message": {"content": content}}]})


def question_in(body):
    last = body["messages"][-1]["content"].rpartition("\n")[2]
    return json.loads(last) if last.startswith("{") else {"paragraph": last, "tokens": []}


def rare_words(question):
    return completion(json.dumps({"words": [w for w in question["tokens"] if zipf(w) < 3.6]}))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        self.server.requests.append({"path": self.path, "headers": dict(self.headers)} | body)
        status, headers, text = self.server.reply(question_in(body))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


class ChatServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.reply = [], rare_words
        self.address = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


def allowed_server(request):
    """A server that the environment names, with no key, until the fixture ends."""
    server, patch = ChatServer(), pytest.MonkeyPatch()
    patch.setenv(ADDRESS_VARIABLE, server.address)
    patch.delenv(KEY_VARIABLE, raising=False)
    request.addfinalizer(server.stop)
    request.addfinalizer(patch.undo)
    return server


def prompted_options(request):
    return {"encoder": "mock", "settings": {"endpoint": allowed_server(request).address}}
