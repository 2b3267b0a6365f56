import json
import os
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from predictors.corpora.dlu import Record
from predictors.errors import InputError


def write_records(records: Iterable[Record], path: Path) -> int:
    """Write a JSON Lines file whole or not at all, and return its number of lines."""
    path = path.resolve()
    if not path.parent.is_dir():
        raise InputError(f"the folder {path.parent} does not exist")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not an ordinary file; give a file's name")
    count = 0
    with TemporaryDirectory(dir=path.parent, prefix=".export-") as scratch:
        draft = Path(scratch) / path.name
        with draft.open("w", encoding="utf-8", newline="\n") as file:
            for record in records:
                file.write(json.dumps(record.to_json(), ensure_ascii=False) + "\n")
                count += 1
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    return count
