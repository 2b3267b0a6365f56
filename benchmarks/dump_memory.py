"""Measure the memory that importing a dump takes: python -m benchmarks.dump_memory DATA

The dump repeats the articles in DATA/wikinews, each with the markup of a Wikinews page and five
words of its own, since a real archive's vocabulary fills every cache. Postgres is not counted.
Exits with 1 if the importer's peak is over budget.
"""

import argparse
import bz2
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from html import escape
from itertools import cycle, islice
from pathlib import Path

import psutil
import wordfreq

from benchmarks.wikinews import read_articles
from tests.support.site import Site, command

MOST_MEGABYTES = 500
_PAGE = """{{date|January 4, 2019}}
[[File:Picture.jpg|thumb|A [[caption]]. {{image source|Somebody}}]]
%s

This is {{w|News|report}} number %d, on %s.
== Sources ==
*{{source|url=https://example.org|title=A source|date=January 3, 2019}}
{{publish}}
[[Category:Health]]"""
_READ_ONLY = """import sys, pathlib, django
django.setup()
from readassist.library.importers.files import find_articles
print(sum(1 for _ in find_articles(pathlib.Path(sys.argv[1]))), "read")"""


def write_dump(path: Path, stories: list[str], pages: int) -> None:
    rare = cycle(filter(str.isalpha, wordfreq.top_n_list("en", 5 * pages, ascii_only=True)))
    with bz2.open(path, "wt", encoding="utf-8") as dump:
        dump.write("<mediawiki><siteinfo><base>https://en.wikinews.org/wiki/A</base></siteinfo>")
        for number, story in enumerate(islice(cycle(stories), pages)):
            page = _PAGE % (story, number, ", ".join(islice(rare, 5)))
            revision = f"<revision><text>{escape(page)}</text></revision>"
            dump.write(f"<page><title>Report {number}</title><ns>0</ns>{revision}</page>\n")
        dump.write("</mediawiki>")


def watch(arguments: list[str], env: dict[str, str]) -> tuple[str, list[int]]:
    """The command's output, and its resident megabytes ten times a second."""
    sizes = []
    with subprocess.Popen(arguments, env=env, stdout=subprocess.PIPE, text=True) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                sizes.append(psutil.Process(process.pid).memory_info().rss // 10**6)
            time.sleep(0.1)
        return process.communicate()[0].strip(), sizes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pages", type=int, default=20_000)
    parser.add_argument("--words", type=int, help="cut each story to this many")
    parser.add_argument("--read-only", action="store_true", help="save no articles")
    options = parser.parse_args()
    undated = (text.partition("\n")[2] for text in read_articles(options.data))
    stories = [" ".join(text.split(" ")[: options.words]) for text in undated]
    site = Site()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "dump.xml.bz2"
        write_dump(path, stories, options.pages)
        reading = [sys.executable, "-c", _READ_ONLY, str(path)]
        start = time.monotonic()
        output, sizes = watch(
            reading if options.read_only else command("import_articles", path),
            site.env | {"DJANGO_SETTINGS_MODULE": "readassist.settings"},
        )
    result = {
        "output": output,
        "seconds": round(time.monotonic() - start),
        "peak MB by each quarter": [max(sizes[: len(sizes) * n // 4]) for n in range(1, 5)],
    }
    print(json.dumps(result))
    sys.exit(max(sizes) > MOST_MEGABYTES)


if __name__ == "__main__":
    main()
