"""Hashing passwords, and slowing down guesses without letting a classmate lock an owner out."""

import unicodedata
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from django.contrib.auth.hashers import Argon2PasswordHasher
from django.http import HttpRequest
from django.utils import timezone

from readassist.accounts.models import User
from readassist.limits import rates
from readassist.limits.middleware import address_of, browser_of
from readassist.limits.rates import Guess, Rate, TooOftenError, guessing

# Each thread that has ever hashed keeps the memory, and a web process has only one core's work.
_only_thread = ThreadPoolExecutor(1, "hashing")


class Argon2Hasher(Argon2PasswordHasher):
    """Argon2id at OWASP's parameters, quick enough for a class that signs in together."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1

    def encode(self, password: str, salt: str) -> str:
        return _only_thread.submit(super().encode, password, salt).result()

    def verify(self, password: str, encoded: str) -> bool:
        return _only_thread.submit(super().verify, password, encoded).result()


@contextmanager
def guess_at(request: HttpRequest, username: str, secret: str) -> Iterator[Guess]:
    """Count one guess at an account's password or code, and refuse it if there were too many.

    Each kind of `secret` has its own counts. An unknown name is counted like any other.
    """
    user = User.objects.named(username).first()
    account = _account(user) if user else unicodedata.normalize("NFKC", username).upper()
    browser, address = browser_of(request), address_of(request)
    is_known = browser.knows(account)
    counted = (secret, account, str(user and user.unlocked_at))
    turns: list[tuple[Rate, object]] = [(rates.GUESSES_IN_BROWSER, (*counted, browser.id))]
    if not is_known:
        is_suspect = rates.MISSES_AT_ADDRESS.is_spent(address)
        here = rates.GUESSES_AT_SUSPECT_ADDRESS if is_suspect else rates.GUESSES_AT_ADDRESS
        turns += [(here, (*counted, address)), (rates.GUESSES_ANYWHERE, counted)]
    with guessing(*turns) as guess:
        yield guess
    if not guess.is_right:
        with suppress(TooOftenError):
            rates.MISSES_AT_ADDRESS.spend(address)


def unlock(user: User) -> None:
    """End every wait after wrong tries at this account."""
    rates.UNLOCKS.spend(user.pk)
    User.objects.filter(pk=user.pk).update(unlocked_at=timezone.now())


def remember_browser(request: HttpRequest, user: User, **_: object) -> None:
    """Trust this browser, so that what others guess elsewhere does not count against it."""
    browser_of(request).remember(_account(user))


def _account(user: User) -> str:
    """It changes with the password, so a new one from a teacher ends every wait."""
    return user.get_session_auth_hash()
