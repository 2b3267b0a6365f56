"""Counts kept in PostgreSQL, so that they hold across processes and machines."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING

from django.db import connection
from django.db.models import F
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy, ngettext

from readassist.limits.models import Counter

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

_TOO_OFTEN = gettext_lazy("You have done this many times in a short while.")
# One statement, so that requests which arrive together cannot all take the last turn.
_COUNT = """
    INSERT INTO limits_counter AS old (key, count, expires_at) VALUES (%(key)s, 1, %(end)s)
    ON CONFLICT (key) DO UPDATE SET
        count = CASE WHEN old.expires_at > %(now)s THEN old.count + 1 ELSE 1 END,
        expires_at = CASE WHEN old.expires_at > %(now)s THEN old.expires_at ELSE %(end)s END
    RETURNING count, expires_at
"""


class TooOftenError(Exception):
    """A view lets this through, and the middleware answers 429."""

    def __init__(self, cause: "StrOrPromise", wait: timedelta) -> None:
        self.seconds = math.ceil(wait.total_seconds())
        minutes = math.ceil(self.seconds / 60)
        advice = ngettext(
            "Please try again in %d minute.", "Please try again in %d minutes.", minutes
        )
        super().__init__(f"{cause} {advice % minutes}")


@dataclass(frozen=True)
class Rate:
    """At most so many turns in a period that starts with the first. Refusals do not extend it."""

    name: str
    most: int
    minutes: int
    cause: "StrOrPromise" = _TOO_OFTEN

    def spend(self, *who: object) -> None:
        """Take a turn, or raise `TooOftenError`. A transaction that fails would give it back."""
        now = timezone.now()
        values = {"key": self._key(who), "now": now, "end": now + timedelta(minutes=self.minutes)}
        with connection.cursor() as cursor:
            cursor.execute(_COUNT, values)  # type: ignore[arg-type]
            count, expires_at = cursor.fetchone()
        if count > self.most:
            raise TooOftenError(self.cause, expires_at - now)

    def refund(self, *who: object) -> None:
        Counter.objects.filter(key=self._key(who), count__gt=0).update(count=F("count") - 1)

    def is_spent(self, *who: object) -> bool:
        current = Counter.objects.filter(key=self._key(who), expires_at__gt=timezone.now())
        return current.filter(count__gte=self.most).exists()

    def _key(self, who: tuple[object, ...]) -> str:
        return keyed_hash(self.name, *who)


class Guess:
    is_right = False


@contextmanager
def guessing(*turns: tuple[Rate, object]) -> Iterator[Guess]:
    """Pay for a guess before it is checked, and get the turns back if it was right.

    Give the narrowest rate first: what it refuses is not held against the wider ones.
    """
    for rate, who in turns:
        rate.spend(who)
    yield (guess := Guess())
    if guess.is_right:
        for rate, who in turns:
            rate.refund(who)


def keyed_hash(*parts: object) -> str:
    return salted_hmac(__name__, json.dumps(parts), algorithm="sha256").hexdigest()[:32]
