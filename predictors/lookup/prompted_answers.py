"""Ask a local model or an endpoint, in batches, and never the same thing twice."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from predictors.errors import EncoderUnavailable
from predictors.learning.progress import Progress
from predictors.learning.settings import require
from predictors.lookup.prompted_endpoint import ADDRESS, KEY_VARIABLE, Endpoint
from predictors.lookup.prompted_text import Chat

# Shared by every model in the process, so that `first` and `all` ask once between them.
REMEMBERED: dict[bytes, str] = {}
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
class Respondent:
    """`model` is a name on the hub, a folder, or what the endpoint calls its model."""

    model: str
    settings: PromptedSettings

    def key(self, chat: Chat) -> bytes:
        asked = [self.settings.endpoint, self.model, self.settings.answer_tokens, chat]
        return hashlib.sha256(json.dumps(asked).encode()).digest()

    def answers(self, chats: Mapping[bytes, Chat], progress: Progress) -> dict[bytes, str]:
        """By `key`. What was answered before a failure is not asked again."""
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
            from predictors.lookup import prompted_local
        except ImportError as error:
            raise EncoderUnavailable(
                "A local model needs the neural extra: pip install '.[neural]'. "
                "Or use a server, with --set endpoint=URL."
            ) from error
        return prompted_local.answer(self.model, settings.answer_tokens, chats)
