"""The files in the site's storage, wherever that is."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import PurePosixPath

from django.core.files import File
from django.core.files.storage import default_storage

from readassist.operations.backups.archive import CHUNK_BYTES, Backup, checksum

_MODELS = "models"
# Researchers' bundles must go when someone in them withdraws, which a backup cannot do.
_BUNDLES = "exports"


def carried() -> set[str]:
    return set(_walk(""))


def read(name: str) -> Iterator[bytes]:
    with default_storage.open(name) as file:
        yield from file.chunks(CHUNK_BYTES)


@contextmanager
def added_from(backup: Backup) -> Iterator[None]:
    """Put the backup's files beside the site's, and take them away again if the block fails.

    A model's folder has a random name and never changes, so only a damaged file is replaced.
    """
    added = []
    try:
        for name, digest in backup.manifest.files.items():
            if not default_storage.exists(name):
                added.append(name)
            elif _checksum_of(name) == digest:
                continue
            else:
                default_storage.delete(name)
            with backup.open_file(name) as content:
                default_storage.save(name, File(content))
        yield
    except BaseException:
        with suppress(OSError):
            _delete(added)
        raise


def delete_those_not_in(backup: Backup) -> None:
    """Delete the files that a backup lacks, but only from the site's own folders."""
    _delete([n for n in (*_walk(_MODELS), *_walk(_BUNDLES)) if n not in backup.manifest.files])


def _delete(names: list[str]) -> None:
    for name in names:
        default_storage.delete(name)
    for folder in {str(PurePosixPath(name).parent) for name in names} - {"."}:
        if not any(_walk(folder)):
            with suppress(OSError):
                default_storage.delete(folder)


def _checksum_of(name: str) -> str:
    with default_storage.open(name) as file:
        return checksum(file)


def _walk(folder: str) -> Iterator[str]:
    try:
        folders, names = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    prefix = f"{folder}/" if folder else ""
    yield from (prefix + name for name in names)
    for inner in folders:
        if prefix + inner != _BUNDLES:
            yield from _walk(prefix + inner)
