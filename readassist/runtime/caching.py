"""Keeping what never changes in a process, within a bound that long texts cannot break."""

from collections.abc import Callable
from threading import Lock
from typing import Any, TypeVar

from cachetools import LRUCache, cached

Function = TypeVar("Function", bound=Callable[..., Any])

# Of analysed text, that is about 100 news articles and 12 MB.
MOST_TOKENS = 50_000


def kept(
    tokens_in: Callable[[Any], int], most: int = MOST_TOKENS
) -> Callable[[Function], Function]:
    """Like `lru_cache`, but it counts the tokens in the results."""
    decorate: Any = cached(LRUCache(most, tokens_in), lock=Lock())
    return decorate  # type: ignore[no-any-return]
