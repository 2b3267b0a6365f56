"""Model folders in the site's storage, which other machines may share."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files import File
from django.core.files.storage import default_storage

from predictors.errors import InputError


def put(source: Path) -> str:
    """Copy a model's files, and return their folder's name."""
    folder = f"models/{uuid.uuid4().hex}"
    for path in filter(Path.is_file, source.iterdir()):
        with path.open("rb") as file:
            default_storage.save(f"{folder}/{path.name}", File(file))
    return folder


def remove(folder: str) -> None:
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(folder)[1]:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)


@contextmanager
def local_copy(folder: str, way_back: str) -> Iterator[Path]:
    """An InputError names the stored folder. `way_back` is the command for the shipped model."""
    with TemporaryDirectory() as scratch:
        try:
            for name in default_storage.listdir(folder)[1]:
                with (
                    default_storage.open(f"{folder}/{name}") as stored,
                    (Path(scratch) / name).open("wb") as copy,
                ):
                    shutil.copyfileobj(stored, copy)
        except FileNotFoundError:
            raise InputError(
                f"{folder} is missing from the site's files; "
                f"`readassist {way_back}` brings back the shipped model"
            ) from None
        try:
            yield Path(scratch)
        except InputError as error:
            cause = str(error).replace(scratch, f"{folder} in the site's files")
            raise InputError(cause) from None
