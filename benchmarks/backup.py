"""Time the backup and restore of a large site: python -m benchmarks.backup

The tests' stored site is given five million look-ups and 100 MB of random model weights. Postgres
is not counted in the memory. Exits with 1 if a command is over its memory budget.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psycopg

from readassist.runtime.home import socket_folder
from readassist.runtime.postgres import EmbeddedPostgres
from tests.support.site import Site, command

LOOKUPS, WEIGHT_MEGABYTES, MOST_MEGABYTES = 5_000_000, 100, 300
STORED = Path(__file__).parents[1] / "tests/backups/stored/first.zip"
ADD_LOOKUPS = """
    INSERT INTO reading_event
        (client_id, kind, at, highlights_on, start, "end", paragraphs, learner_id, reading_id)
    SELECT gen_random_uuid(), kind, at + (n + random()) * interval '1 second', highlights_on,
        n %% 97, n %% 97 + 1, paragraphs, learner_id, reading_id
    FROM (SELECT * FROM reading_event WHERE kind = 'lookup' LIMIT 40) AS real,
        generate_series(1, %s / 40) AS n
"""


def measure(site: Site, *arguments: object) -> bool:
    started = time.monotonic()
    with subprocess.Popen(command(*arguments), env=site.env) as process:
        _, status, usage = os.wait4(process.pid, 0)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{arguments[0]}: {time.monotonic() - started:.0f} s, {megabytes:.0f} MB", flush=True)
    return status == 0 and megabytes <= MOST_MEGABYTES


def main() -> int:
    old, new = Site(), Site()
    with (
        tempfile.TemporaryDirectory() as scratch,
        EmbeddedPostgres(old.home).in_use(),
        EmbeddedPostgres(new.home).in_use(),
    ):
        old.run("restore", STORED).check_returncode()
        host = str(socket_folder(old.home))
        with psycopg.connect(host=host, user="readassist", dbname="postgres") as session:
            session.execute("SET session_replication_role = replica")  # No check for each row.
            session.execute(ADD_LOOKUPS, [LOOKUPS])
        with (old.home / "files/models/weights").open("wb") as weights:
            weights.writelines(random.randbytes(10**6) for _ in range(WEIGHT_MEGABYTES))
        path = Path(scratch) / "site.zip"
        return int(not (measure(old, "backup", path) and measure(new, "restore", path)))


if __name__ == "__main__":
    sys.exit(main())
