"""Files and folders that are written whole or not at all."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from predictors.corpora import Record, write_bundle
from predictors.errors import InputError
from readassist.research.records import Release


def write_records(records: Iterable[Record], path: Path) -> int:
    """Write a JSON Lines file, and return its number of lines."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not an ordinary file; give a file's name")
    count = 0
    with _draft_of(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        for record in records:
            file.write(json.dumps(record.to_json(), ensure_ascii=False) + "\n")
            count += 1
        file.flush()
        os.fsync(file.fileno())
    return count


def write_folder(release: Release, path: Path) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{path} is in the way; give a new or an empty folder")
    with _draft_of(path) as draft:
        draft.mkdir()
        write_bundle(release.records(), draft, release.about())


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    path = path.resolve()
    if not path.parent.is_dir():
        raise InputError(f"the folder {path.parent} does not exist")
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".export-") as scratch:
            yield (draft := Path(scratch) / path.name)
            draft.replace(path)
    except OSError as error:
        raise InputError(
            f"cannot write {path}, so nothing was exported: {error.strerror}"
        ) from None
