"""A Wikinews dump in order of date, without holding it in memory."""

import bz2
import io
import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from readassist.library.importers.wiki import Page, publication_day, read_pages


@contextmanager
def newest_first(
    path: Path, report: Callable[[int, int], None]
) -> Iterator[tuple[int, Iterator[Page]]]:
    """The published pages, and how many there are. `report` gets the bytes read and in all."""
    size, places = path.stat().st_size, []
    with (
        io.BufferedReader(io.FileIO(path)) as file,
        tempfile.TemporaryFile(dir=path.parent) as kept,
    ):
        for page in read_pages(bz2.BZ2File(file) if file.peek().startswith(b"BZh") else file):
            report(file.tell(), size)
            if day := publication_day(page):
                places.append((day, kept.tell()))
                kept.write(json.dumps(page).encode() + b"\n")

        def page_at(offset: int) -> Page:
            kept.seek(offset)
            return Page(*json.loads(kept.readline()))

        yield len(places), (page_at(offset) for _, offset in sorted(places, reverse=True))
