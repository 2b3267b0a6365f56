"""Choosing the reader for a file."""

from collections.abc import Iterator
from pathlib import Path

from predictors.errors import InputError
from predictors.text import read_text
from readassist.library.importers.found import Found
from readassist.library.importers.plain import read_plain
from readassist.library.importers.table import read_table

MAX_FILE_BYTES = 100 * 1024 * 1024
_TABLES = {".csv", ".tsv"}
_PLAIN = {".txt", ".text", ""}


def find_articles(path: Path) -> Iterator[Found]:
    """Every article in a file, or in the files under a folder."""
    if not path.is_dir():
        yield from _read_file(path)
        return
    for child in sorted(path.iterdir()):
        if not child.name.startswith(".") and not (child.is_symlink() and child.is_dir()):
            yield from find_articles(child)


def _read_file(path: Path) -> Iterator[Found]:
    suffix = path.suffix.lower()
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"the file is over {MAX_FILE_BYTES // 2**20} MB; split it")
        if suffix in _TABLES:
            yield from read_table(read_text(path), str(path))
        elif suffix in _PLAIN:
            yield Found(str(path), read_plain(read_text(path), fallback_title=path.stem))
        else:
            raise InputError(f"{suffix} files cannot be read; save it as .txt or .csv")
    except OSError as error:
        yield Found(str(path), InputError(error.strerror))
    except InputError as error:
        yield Found(str(path), InputError(str(error).replace(str(path), "the file", 1)))
