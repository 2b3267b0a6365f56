"""A model folder: flat, described by a manifest with checksums, and replaced all at once."""

import json
import shutil
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from predictors.errors import InputError
from predictors.files import checksum, write_json

MANIFEST = "manifest.json"
_FORMAT_PREFIX = "predictors."
FORMAT_VERSION = 1
_OWN_FIELDS = ("format", "format_version", "checksums")
RESTORE = "Copy the folder again from its source, or train the model again."
CHECKPOINT_PREFIX = "fine-tuning-"


def write_folder(
    folder: Path, fields: Mapping[str, Any], fill: Callable[[Path], None], task: str = "lookup"
) -> None:
    """Build the folder beside its place and rename it, so that nobody sees half a model."""
    check_destination(folder, task)
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".model-", dir=folder.parent) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        new.mkdir()
        fill(new)
        checksums = {path.name: _checksum(path) for path in sorted(new.iterdir())}
        own = {"format": _FORMAT_PREFIX + task, "format_version": FORMAT_VERSION}
        write_json(new / MANIFEST, {**own, **fields} | own | {"checksums": checksums})
        _swap(new, folder, old)


def check_destination(folder: Path, task: str = "lookup") -> None:
    """Refuse a place that holds anything but an earlier model for the same task."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a new or empty folder for the model.")
    try:
        replaceable = {MANIFEST, *_manifest(folder, task)["checksums"]}
    except InputError:
        replaceable = set()
    if others := sorted({path.name for path in folder.iterdir()} - replaceable):
        raise InputError(
            f"{folder} holds {others[0]}, which is no part of a {task} model. "
            "Name a new or empty folder."
        )


def read_folder(folder: Path, task: str = "lookup") -> dict[str, Any]:
    """Return the manifest's fields, once every file has matched its checksum."""
    manifest = _manifest(folder, task)
    if (version := manifest.get("format_version")) != FORMAT_VERSION:
        raise InputError(
            f"{folder} is in model format {version}, and this release reads {FORMAT_VERSION}. "
            "Use the release that wrote it, or train the model again."
        )
    present = {path.name: path for path in folder.iterdir() if path.is_file()}
    for name, expected in manifest["checksums"].items():
        if name not in present:
            raise InputError(f"{folder} is incomplete: {name} is missing. {RESTORE}")
        if _checksum(present[name]) != expected:
            raise InputError(f"{folder} is corrupt: {name} does not match its checksum. {RESTORE}")
    return {name: value for name, value in manifest.items() if name not in _OWN_FIELDS}


def command_for(task: str) -> str:
    """Name the command that writes a task's folders, for a message."""
    command = "train" if task == "lookup" else f"fit {task}"
    return f"`python -m predictors {command}`"


def _manifest(folder: Path, task: str) -> dict[str, Any]:
    advice = f"Name a folder that {command_for(task)} wrote."
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except FileNotFoundError:
        raise InputError(f"{folder} is not a model: it has no {MANIFEST}. {advice}") from None
    except ValueError:
        raise InputError(f"{folder} is corrupt: {MANIFEST} is not JSON. {RESTORE}") from None
    if not isinstance(manifest, dict) or manifest.get("format") != _FORMAT_PREFIX + task:
        raise InputError(f"{folder} is not a {task} model: its manifest is foreign. {advice}")
    if not isinstance(manifest.get("checksums"), dict):
        raise InputError(f"{folder} is corrupt: {MANIFEST} has no checksums. {RESTORE}")
    return manifest


def _swap(new: Path, folder: Path, old: Path) -> None:
    try:
        if folder.exists():
            shutil.copymode(folder, new)
            folder.rename(old)
        new.rename(folder)
    finally:
        if old.exists() and not folder.exists():
            old.rename(folder)


def _checksum(path: Path) -> str:
    return f"sha256:{checksum(path)}"


def clear_checkpoints(folder: Path) -> None:
    """Remove those that abandoned runs left, and the folder unless it holds something else."""
    for path in folder.glob(f"{CHECKPOINT_PREFIX}{'[0-9a-f]' * 32}.*"):
        path.unlink()
    with suppress(OSError):
        folder.rmdir()
