"""Open a bundle, as a folder or a zip, and check it as `sha256sum -c` would."""

import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from predictors.corpora.layouts.rows import listing
from predictors.errors import InputError
from predictors.files import checksum

CHECKSUMS = "SHA256SUMS"
Place = Path | zipfile.Path
# Plain names only, so that a list cannot point outside its bundle.
_ENTRY = re.compile(r"([0-9a-f]{64}) [ *](\w[\w.-]*)")
_REMEDY = "Copy the bundle again, or name one of its files to read that file unchecked."


def is_bundle(path: Path) -> bool:
    if not path.is_file():  # looking into a pipe would use up its start
        return path.is_dir()
    with path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


@contextmanager
def split_files(path: Path, splits: Sequence[str]) -> Iterator[list[Place]]:
    """Yield the splits' JSON Lines files, once the whole bundle has matched its checksums."""
    names = [f"{split}.jsonl" for split in dict.fromkeys(splits)]
    with _opened(path) as top:
        folder = _bundle_in(top, path)
        verify(folder, names)
        yield [folder / name for name in names]


@contextmanager
def _opened(path: Path) -> Iterator[Place]:
    if path.is_dir():
        yield path
        return
    try:
        with zipfile.ZipFile(path) as archive:
            yield zipfile.Path(archive)
    # RuntimeError is zipfile's word for a password, or a compression that it lacks.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"Cannot read the zip {path}: {error}. Copy it again.") from None


def _bundle_in(top: Place, path: Path) -> Place:
    """Zipping a folder, or unzipping into one, puts the bundle one level down."""
    if (top / CHECKSUMS).is_file():
        return top
    entries: list[Place] = list(top.iterdir())
    inner = [entry for entry in entries if entry.is_dir() and (entry / CHECKSUMS).is_file()]
    if len(inner) == 1:
        return inner[0]
    raise InputError(
        f"{path} is not a bundle: it has no {CHECKSUMS}. It holds "
        f"{listing(sorted(entry.name for entry in entries))}. Name a bundle, or a file of readings."
    )


def format_checksums(checksums: Mapping[str, str]) -> str:
    return "".join(f"{digest}  {name}\n" for name, digest in sorted(checksums.items()))


def verify(folder: Place, needed: list[str]) -> None:
    """Check that every listed file matches its checksum, and the `needed` ones are listed."""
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
