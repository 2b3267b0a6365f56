"""Checksums of files and values, and writing a file so that nobody sees half of it."""

import hashlib
import json
import zipfile
from pathlib import Path


def checksum(file: Path | zipfile.Path) -> str:
    """Return the SHA-256 of a file, in hexadecimal."""
    digest = hashlib.sha256()
    with file.open("rb") as stream:
        while block := stream.read(2**20):
            digest.update(block)
    return digest.hexdigest()


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(text.encode())
    partial.replace(path)


def write_json(path: Path, value: object, indent: int | None = 2) -> None:
    write_text(path, json.dumps(value, indent=indent, allow_nan=False) + "\n")


def fingerprint(value: object) -> str:
    """Return a short hash of JSON data. Stored files hold these, so it must never change."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=int).encode()).hexdigest()[:16]
