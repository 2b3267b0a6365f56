"""Chat completions from an OpenAI-compatible server.

A model folder may come from anyone, so only the environment can allow an address.
"""

import json
import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.client import HTTPException, HTTPResponse
from time import sleep
from urllib import request

from predictors.errors import EncoderUnavailable, InputError
from predictors.lookup.prompted_text import Chat

ADDRESS_VARIABLE, KEY_VARIABLE = "PREDICTORS_ENDPOINT", "PREDICTORS_API_KEY"
# No user name, password or query: they could hold a secret, and the address is stored.
ADDRESS = re.compile(r"https?://(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?(?:/[\w./~%-]*)?", re.ASCII)
FIRST_WAIT = 1.0

_LONGEST_WAIT = 60.0
_MOST_BYTES = 1 << 20
_WORTH_RETRYING = {408, 429, 500, 502, 503, 504}


@dataclass(frozen=True)
class Endpoint:
    address: str
    model: str
    answer_tokens: int
    timeout: float
    retries: int

    def answer(self, chats: Sequence[Chat]) -> list[str]:
        if os.environ.get(ADDRESS_VARIABLE, "").strip().rstrip("/") != self.address.rstrip("/"):
            raise EncoderUnavailable(
                f"This model sends texts to {self.address}, with the key in {KEY_VARIABLE} if "
                f"there is one. To allow that, set {ADDRESS_VARIABLE} to that address."
            )
        with ThreadPoolExecutor(len(chats)) as pool:
            return list(pool.map(self._ask, chats))

    def _ask(self, chat: Chat) -> str:
        for attempt in range(self.retries + 1):
            wait = FIRST_WAIT * 2**attempt
            try:
                with self._post(chat) as response:
                    body = response.read(_MOST_BYTES)
            except (OSError, HTTPException, UnicodeError) as error:
                cause = str(getattr(error, "reason", error))
            else:
                if response.status == 200:
                    return self._content(body)
                cause = f"HTTP {response.status} {body.decode(errors='replace')}"
                if response.status not in _WORTH_RETRYING:
                    raise self._failure(cause, _advice(response.status))
                asked = response.headers.get("Retry-After", "")
                wait = float(asked) if asked.isdecimal() else wait
            if attempt < self.retries:
                sleep(min(wait, _LONGEST_WAIT))
        raise self._failure(cause, "Check that it is running, or raise timeout or retries.")

    def _post(self, chat: Chat) -> HTTPResponse:
        headers = {"Content-Type": "application/json", "User-Agent": "predictors"}
        if key := _key():
            headers["Authorization"] = f"Bearer {key}"
        fields = {"model": self.model, "messages": chat, "max_tokens": self.answer_tokens}
        body = json.dumps(fields | {"temperature": 0}).encode()
        # These handlers follow no redirect, and use a proxy only where it cannot read the key.
        opener = request.OpenerDirector()
        proxies = {name: url for name, url in request.getproxies().items() if name == "https"}
        opener.add_handler(request.ProxyHandler(proxies))
        opener.add_handler(request.HTTPSHandler() if self._secure else request.HTTPHandler())
        post = request.Request(f"{self.address.rstrip('/')}/chat/completions", body, headers)
        response: HTTPResponse = opener.open(post, timeout=self.timeout)
        return response

    @property
    def _secure(self) -> bool:
        return self.address.startswith("https:")

    def _content(self, body: bytes) -> str:
        try:
            content = json.loads(body)["choices"][0]["message"]["content"]
        except (ValueError, LookupError, TypeError, RecursionError):
            raise self._failure("its reply is no chat completion", _advice(404)) from None
        # A refusal has no text, and counts as invalid JSON.
        return content if isinstance(content, str) else ""

    def _failure(self, cause: str, advice: str) -> EncoderUnavailable:
        # Some servers quote the key that they refuse.
        cause = cause.replace(key, "[key]") if (key := _key()) else cause
        plain = "".join(filter(str.isprintable, " ".join(cause.split())))[:300]
        return EncoderUnavailable(f"No answer from {self.address} ({plain}). {advice}")


def _key() -> str:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{KEY_VARIABLE} holds a line break or an odd character. Set it again.")
    return key


def _advice(status: int) -> str:
    if 300 <= status < 400:
        return "Redirects are not followed. Train with the server's final address."
    if status in {401, 403}:
        return f"Set {KEY_VARIABLE} to a key that it accepts."
    return "Check the model's name (--encoder) and the address, which usually ends in /v1."
