"""A bundle's list of checksums, in the form that `sha256sum -c` reads."""

import hashlib
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

from predictors.errors import InputError

CHECKSUMS = "SHA256SUMS"

Place = Path | zipfile.Path

# Plain names only, so that a list cannot point outside its bundle.
_ENTRY = re.compile(r"([0-9a-f]{64}) [ *](\w[\w.-]*)")
_REMEDY = "Copy the bundle again, or name one of its files to read that file unchecked."


def checksum(file: Place) -> str:
    digest = hashlib.sha256()
    with file.open("rb") as stream:
        while block := stream.read(2**20):
            digest.update(block)
    return digest.hexdigest()


def format_checksums(checksums: Mapping[str, str]) -> str:
    return "".join(f"{digest}  {name}\n" for name, digest in sorted(checksums.items()))


def verify(folder: Place, needed: list[str]) -> None:
    """Every listed file must match, and the `needed` ones must be listed."""
    listed = set()
    text = (folder / CHECKSUMS).read_bytes().decode("utf-8-sig", errors="replace")
    for line in filter(str.strip, text.splitlines()):
        if not (entry := _ENTRY.fullmatch(line.strip())):
            raise InputError(f"{folder / CHECKSUMS} is not a list of checksums. {_REMEDY}")
        digest, name = entry.groups()
        if not (folder / name).is_file():
            raise InputError(f"{folder / name} is missing. {_REMEDY}")
        if checksum(folder / name) != digest:
            raise InputError(f"{folder / name} does not match its checksum. {_REMEDY}")
        listed.add(name)
    if unlisted := [name for name in needed if name not in listed]:
        raise InputError(f"{folder / CHECKSUMS} has no checksum for {unlisted[0]}. {_REMEDY}")
