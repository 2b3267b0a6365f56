"""Time import_wikinews against a local server: python -m benchmarks.archive_import DATA

The dump repeats the articles in DATA/wikinews, as in `benchmarks.dump_memory`.
"""

import argparse
import json
import subprocess
import tempfile
import threading
import time
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

from benchmarks.dump_memory import write_dump
from benchmarks.wikinews import read_articles
from tests.support.site import Site, command


def seconds_by_stage(arguments: list[str], env: dict[str, str]) -> tuple[str, dict[str, int]]:
    """The command's last line, and how long each of its progress messages stood."""
    seconds: dict[str, float] = {}
    stage, since = "Starting", time.monotonic()
    with subprocess.Popen(arguments, env=env, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout or ():
            seconds[stage] = seconds.get(stage, 0) + time.monotonic() - since
            stage, since = line.rstrip("0123456789% \n"), time.monotonic()
    return stage, {name: round(spent) for name, spent in seconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pages", type=int, default=22_000)
    parser.add_argument("--limit", type=int, default=200)
    options = parser.parse_args()
    stories = [text.partition("\n")[2] for text in read_articles(options.data)]
    with tempfile.TemporaryDirectory() as folder:
        write_dump(Path(folder) / "dump.xml.bz2", stories, options.pages)
        handler = partial(SimpleHTTPRequestHandler, directory=folder)
        with HTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            host = f"127.0.0.1:{server.server_port}"
            url = f"http://{host}/dump.xml.bz2"
            site = Site(env={"READASSIST_PRIVATE_HOSTS": host, "READASSIST_WIKINEWS_URL": url})
            arguments = command("import_wikinews", "--limit", options.limit)
            output, seconds = seconds_by_stage(arguments, site.env)
            server.shutdown()
    print(json.dumps({"output": output, "seconds": seconds}))


if __name__ == "__main__":
    main()
