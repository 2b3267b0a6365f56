"""The data folder. Nothing here touches the disk until the folder is really needed."""

import hashlib
import os
import secrets
import sys
from pathlib import Path

import platformdirs
from django.core.management import CommandError

from readassist.runtime.filelocks import exclusive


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
