"""A web server on loopback, and a network on which nothing else can be reached."""

import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from readassist.library.importers import fetching

# What the stub resolver gives for the server's name. No packet is ever sent there.
PUBLIC = "93.184.216.34"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        with suppress(OSError):
            self.server.routes.get(self.path, lambda request: request.answer(status=404))(self)

    def answer(self, body=b"", kind="text/html", status=200, **headers):
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"Content_Type": kind, "Content_Length": len(body), **headers}.items():
            if value is not None:
                self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes, self.requests, self.connections = {}, [], []
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"

    def route(self, path, handle):
        self.routes[path] = handle
        return self.url + path

    def page(self, path, *args, **options):
        return self.route(path, lambda request: request.answer(*args, **options))

    @property
    def paths(self):
        return [path for path, _ in self.requests]


@contextmanager
def serving():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def web(monkeypatch):
    """The server as news.example.org. Whatever the guard lets through can only arrive there."""
    with serving() as server:
        server.url, server.names = "http://news.example.org", {"news.example.org": [PUBLIC]}

        def resolve(host):
            if host in server.names:
                return server.names[host]
            found = socket.getaddrinfo(host.strip("[]"), None, flags=socket.AI_NUMERICHOST)
            return [found[0][4][0]]

        def connect(address, port, seconds):
            server.connections.append((address, port))
            return socket.create_connection(server.server_address, seconds)

        monkeypatch.setattr(fetching, "resolve", resolve)
        monkeypatch.setattr(fetching, "connect", connect)
        yield server
