"""The data folder, and locks on its files. Nothing touches the disk until it is really needed."""

import fcntl
import hashlib
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import platformdirs
from django.core.management import CommandError


def exclusive(path: Path) -> AbstractContextManager[int]:
    return _locked(path, fcntl.LOCK_EX)


def exclusive_now(path: Path) -> AbstractContextManager[int]:
    """Take the lock, or raise BlockingIOError instead of waiting."""
    return _locked(path, fcntl.LOCK_EX | fcntl.LOCK_NB)


def shared(path: Path) -> AbstractContextManager[int]:
    return _locked(path, fcntl.LOCK_SH)


def is_held(path: Path) -> bool:
    try:
        with exclusive_now(path):
            return False
    except BlockingIOError:
        return True


@contextmanager
def _locked(path: Path, operation: int) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, operation)
        yield descriptor
    finally:
        # Closing, unlike unlocking, leaves the lock with any child that inherited it.
        os.close(descriptor)


class StartupError(CommandError):
    """A part of the site cannot start. The message names the cause and the remedy."""


def locate() -> Path:
    if chosen := os.environ.get("READASSIST_HOME"):
        return Path(chosen).expanduser().resolve()
    if os.geteuid() == 0:
        return Path("/var/lib/readassist").resolve()
    return platformdirs.user_data_path("readassist").resolve()


def create(home: Path) -> None:
    """Make the folder, private, if it is missing. One that exists keeps its rights."""
    # Only on Linux can root's Postgres, which is another user, work below a closed folder.
    mode = 0o711 if os.geteuid() == 0 and sys.platform != "linux" else 0o700
    try:
        home.mkdir(mode=mode, parents=True, exist_ok=True)
    except FileExistsError:
        raise _unusable(home, "it is a file") from None
    except OSError as error:
        raise _unusable(home, error.strerror) from error
    if not os.access(home, os.R_OK | os.W_OK | os.X_OK):
        raise _unusable(home, "this user cannot write to it")
    # One command under sudo would leave files behind that the owner could no longer open.
    if (home / "postgres").exists() and (home / "postgres").stat().st_uid != os.geteuid():
        raise StartupError(f"The data in {home} belongs to another user. Run this as that user.")


def socket_folder(home: Path) -> Path:
    """Return the folder where the embedded Postgres listens.

    A socket's path holds about 100 bytes, so it cannot lie in the data folder, and every process
    must arrive at the same one, so it cannot depend on TMPDIR.
    """
    digest = hashlib.sha256(os.fsencode(home)).hexdigest()[:16]
    return Path(f"/tmp/readassist-{os.geteuid()}-{digest}/socket")


def secret_key(home: Path) -> str:
    create(home)
    path = home / "secret-key"
    with exclusive(path):
        if not path.stat().st_size:
            path.write_text(secrets.token_urlsafe(50), encoding="ascii")
        return path.read_text(encoding="ascii")


def _unusable(home: Path, cause: str | None) -> StartupError:
    return StartupError(
        f"Cannot keep data in {home}: {cause}. Set READASSIST_HOME to a folder of your own."
    )
