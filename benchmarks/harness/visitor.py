"""A light client for the site."""

import gzip
import re
import time
import uuid
from http.client import HTTPConnection
from typing import Any, NamedTuple
from urllib.parse import urlencode

CSRF_TOKEN = "b" * 32


class Timing(NamedTuple):
    server: float
    round_trip: float
    size: int


class Visitor:
    """A signed-in browser on one connection, which keeps how long each request took."""

    def __init__(self, port: int, session: str) -> None:
        self.connection = HTTPConnection("127.0.0.1", port)
        self.headers = {
            "Accept-Encoding": "gzip",
            "Content-Type": "application/x-www-form-urlencoded",
            "X-CSRFToken": CSRF_TOKEN,
        }
        self.become(session)

    def become(self, session: str) -> None:
        self.headers["Cookie"] = f"sessionid={session}; csrftoken={CSRF_TOKEN}"

    def fetch(self, path: str, times: list[Timing], form: dict[str, Any] | None = None) -> str:
        body = form and urlencode(form).encode()
        start = time.perf_counter()
        self.connection.request("POST" if form else "GET", path, body or None, self.headers)
        response = self.connection.getresponse()
        content = response.read()
        round_trip = 1000 * (time.perf_counter() - start)
        server = float(response.headers["Server-Timing"].split("=")[1])
        times.append(Timing(server, round_trip, len(content)))
        for session in re.findall(r"sessionid=(\w+)", str(response.headers.get_all("Set-Cookie"))):
            self.become(session)
        is_signing_in = path == "/sign-in/" and form
        if response.status not in ({302} if is_signing_in else {200, 204}):
            raise RuntimeError(f"{path} answered {response.status}")
        is_packed = response.headers["Content-Encoding"] == "gzip"
        return (gzip.decompress(content) if is_packed else content).decode(errors="replace")


def click_form(index: object) -> dict[str, Any]:
    return {"id": uuid.uuid4(), "highlights": "on", "start": index}
