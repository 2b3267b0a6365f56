"""Ask a local model or an OpenAI-compatible server, in batches, and never the same thing twice.

A model folder may come from anyone, so only the environment can allow a server's address.
"""

import json
import os
import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.client import HTTPException, HTTPResponse
from time import sleep
from typing import Literal
from urllib import request

from predictors.errors import EncoderUnavailable, InputError
from predictors.files import fingerprint
from predictors.ml import Progress
from predictors.ml.settings import require

Chat = list[dict[str, str]]
DEFAULT_MODEL = "Qwen/Qwen3-4B-Instruct-2507"
ADDRESS_VARIABLE, KEY_VARIABLE = "PREDICTORS_ENDPOINT", "PREDICTORS_API_KEY"
# No user name, password or query: they could hold a secret, and the address is stored.
ADDRESS = re.compile(r"https?://(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?(?:/[\w./~%-]*)?", re.ASCII)
FIRST_WAIT = 1.0
_LONGEST_WAIT = 60.0
_MOST_BYTES = 1 << 20
_WORTH_RETRYING = {408, 429, 500, 502, 503, 504}
# Shared by every model in the process, so that `first` and `all` ask once between them.
REMEMBERED: dict[str, str] = {}
_MOST_REMEMBERED = 100_000
_LIMITS = {
    "shots": (0, 20),
    "paragraph_tokens": (10, 2000),
    "answer_tokens": (8, 8192),
    "batch_size": (1, 256),
    "timeout": (0.1, 3600),
    "retries": (0, 10),
    "seed": (0, 2**32 - 1),
}


def quoted(text: str) -> str:
    """Quote text as JSON that cannot spell the <...> or [...] that mark a chat's turns."""
    return json.dumps(text, ensure_ascii=False).replace("<", r"\u003c").replace("[", r"\u005b")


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
        if key := _api_key():
            headers["Authorization"] = f"Bearer {key}"
        fields = {"model": self.model, "messages": chat, "max_tokens": self.answer_tokens}
        body = json.dumps(fields | {"temperature": 0}).encode()
        # These handlers follow no redirect, and use a proxy only where it cannot read the key.
        opener = request.OpenerDirector()
        proxies = {name: url for name, url in request.getproxies().items() if name == "https"}
        opener.add_handler(request.ProxyHandler(proxies))
        is_secure = self.address.startswith("https:")
        opener.add_handler(request.HTTPSHandler() if is_secure else request.HTTPHandler())
        post = request.Request(f"{self.address.rstrip('/')}/chat/completions", body, headers)
        response: HTTPResponse = opener.open(post, timeout=self.timeout)
        return response

    def _content(self, body: bytes) -> str:
        try:
            content = json.loads(body)["choices"][0]["message"]["content"]
        except (ValueError, LookupError, TypeError, RecursionError):
            raise self._failure("its reply is no chat completion", _advice(404)) from None
        # A refusal has no text, and counts as invalid JSON.
        return content if isinstance(content, str) else ""

    def _failure(self, cause: str, advice: str) -> EncoderUnavailable:
        # Some servers quote the key that they refuse.
        cause = cause.replace(key, "[key]") if (key := _api_key()) else cause
        plain = "".join(filter(str.isprintable, " ".join(cause.split())))[:300]
        return EncoderUnavailable(f"No answer from {self.address} ({plain}). {advice}")


def _api_key() -> str:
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


@dataclass(frozen=True)
class PromptedSettings:
    shots: int = 3
    occurrences: Literal["first", "all"] = "first"
    endpoint: str = ""
    paragraph_tokens: int = 120
    answer_tokens: int = 256
    batch_size: int = 8
    timeout: float = 120.0
    retries: int = 3
    seed: int = 0

    def __post_init__(self) -> None:
        for name, (low, high) in _LIMITS.items():
            require(low <= getattr(self, name) <= high, f"{name} must be from {low} to {high}")
        require(
            not self.endpoint or bool(ADDRESS.fullmatch(self.endpoint)),
            "endpoint must be an address such as http://localhost:8080/v1, with no password or "
            f"query. A key goes in {KEY_VARIABLE}",
        )


@dataclass(frozen=True)
class Client:
    """`model` is a name on the hub, a folder, or what the endpoint calls its model."""

    model: str
    settings: PromptedSettings

    def key(self, chat: Chat) -> str:
        """Identify a chat together with all else that decides its answer."""
        return fingerprint([self.settings.endpoint, self.model, self.settings.answer_tokens, chat])

    def answers(self, chats: Mapping[str, Chat], progress: Progress) -> dict[str, str]:
        """Answer chats, by their `key`. What was answered before a failure is not asked again."""
        answers = {key: REMEMBERED[key] for key in chats if key in REMEMBERED}
        new = [key for key in chats if key not in answers]
        # A batch of like lengths needs little padding.
        new.sort(key=lambda key: sum(len(turn["content"]) for turn in chats[key]))
        size = self.settings.batch_size
        for number, start in enumerate(range(0, len(new), size), start=1):
            batch = new[start : start + size]
            for key, answer in zip(batch, self.ask([chats[key] for key in batch]), strict=True):
                answers[key] = REMEMBERED[key] = answer
            while len(REMEMBERED) > _MOST_REMEMBERED:
                del REMEMBERED[next(iter(REMEMBERED))]
            if number % max(1, len(new) // size // 20) == 0:
                progress(f"Answered {start + len(batch):,} of {len(new):,} prompts")
        return answers

    def ask(self, chats: Sequence[Chat]) -> list[str]:
        settings = self.settings
        if settings.endpoint:
            limits = settings.answer_tokens, settings.timeout, settings.retries
            return Endpoint(settings.endpoint, self.model, *limits).answer(chats)
        try:
            from predictors.llm import local
        except ImportError as error:
            raise EncoderUnavailable(
                "A local model needs the neural extra: pip install '.[neural]'. "
                "Or use a server, with --set endpoint=URL."
            ) from error
        return local.answer(self.model, settings.answer_tokens, chats)
