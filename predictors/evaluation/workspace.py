"""Folders that an experiment resumes from: held by one run, and never left half written."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from predictors.corpora import Record
from predictors.errors import InputError
from predictors.files import checksum, fingerprint
from predictors.ml import MANIFEST


@contextmanager
def claim(folder: Path, job: str) -> Iterator[None]:
    """Hold a folder that is new, empty or from an earlier job of this sort."""
    marker = folder / f".{job}"
    if folder.is_file() or (not marker.exists() and any(folder.glob("[!.]*"))):
        raise InputError(f"{folder} holds something that is no {job}. Name a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    marker.touch()
    # SQLite's lock works on every system, and is freed when its process is killed.
    with closing(sqlite3.connect(marker, timeout=0)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            raise InputError(
                f"Another {job} is using {folder} ({error}). Wait for it, or name another folder."
            ) from None
        yield


def read_json(path: Path) -> dict[str, Any]:
    """Read a JSON object, which is empty where there is no file yet."""
    try:
        return dict(json.loads(path.read_bytes()))
    except FileNotFoundError:
        return {}
    except (TypeError, ValueError):
        raise InputError(f"{path} is corrupt. Delete it, and its work is done again.") from None


def fingerprint_records(records: Iterable[Record]) -> str:
    """Hash what the records say, however their file was laid out."""
    return fingerprint([record.to_json() for record in records])


def fingerprint_place(place: Path) -> str:
    """Hash a file, or those directly in a folder. A model's manifest stands for the rest."""
    paths = [place / MANIFEST] if (place / MANIFEST).is_file() else [place, *place.glob("[!.]*")]
    return fingerprint({path.name: checksum(path) for path in paths if path.is_file()})
