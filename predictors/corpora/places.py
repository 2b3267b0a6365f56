"""Finding a data set's files, whatever their case."""

from pathlib import Path


def find(folder: Path, name: str) -> Path | None:
    found = (path for path in sorted(folder.glob("*")) if path.name.lower() == name.lower())
    return next(found, None)


def data_folder(place: Path, name: str) -> Path:
    """A data set's folder may be named directly, or through the folder that holds several sets."""
    inner = find(place, name)
    return inner if inner and inner.is_dir() else place


def in_or_beside(folder: Path, name: str) -> Path | None:
    return find(folder, name) or find(folder.absolute().parent, name)
