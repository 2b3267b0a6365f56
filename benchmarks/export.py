"""Time an export of ten million tokens: python -m benchmarks.export DATA

Simulated learners read the articles in DATA/wikinews. Postgres is not counted in the memory.
Exits with 1 if an export is over budget.
"""

import argparse
import json
import sys
import tempfile
import time
import uuid
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.dump_memory import watch
from benchmarks.harness.sites import attach
from tests.support.site import Site, command

TOKENS, MOST_SECONDS, MOST_MEGABYTES = 10_000_000, 60, 300
READINGS_EACH, CLICK_RATE = 40, 0.02


def fill_log() -> int:
    """They are not marked as simulated, or nothing would be exported. Returns the tokens."""
    from django.db import connection
    from django.utils import timezone

    from readassist.accounts.models import User
    from readassist.annotations.scores import shipped
    from readassist.library.models import Article, ArticleVersion
    from readassist.reading.models import Event, Kind, Reading

    versions = list(ArticleVersion.objects.filter(article__in=Article.objects.news()))
    dice, now, tokens, model = np.random.default_rng(0), timezone.now(), 0, shipped()
    while tokens < TOKENS:
        profile: dict[str, Any] = {"l1": "es", "cefr_self": "B1", "under_16": False}
        learner = User.objects.create(username=f"learner{tokens}", **profile)
        learner.answer_research_notice(True)
        same: dict[str, Any] = {
            **{"started_at": now - timedelta(minutes=20), "finished_at": now, "number": 1},
            **{"is_simulated": False, "withholding_rate": 0.2, "highlights_on": True},
            **{"model_id": model.pk, "scores": b"", "learner": learner, **profile},
        }
        readings, events = [], []
        for version in (versions[n] for n in dice.permutation(len(versions))[:READINGS_EACH]):
            length = len(version.tokens)
            lit, clicked = (np.flatnonzero(dice.random(length) < CLICK_RATE).tolist() for _ in "ab")
            text = {"article_id": version.article_id, "version": version}
            readings.append(reading := Reading(eligible=lit, shown=lit[1:], **text, **same))
            steps: list[dict[str, Any]] = [
                *({"kind": Kind.LOOKUP, "start": at, "end": at + 1} for at in clicked),
                *(
                    {"kind": Kind.SEEN, "paragraphs": [number]}
                    for number in range(version.document.tokens[-1].paragraph + 1)
                ),
                {"kind": Kind.FINISHED},
            ]
            common: dict[str, Any] = {"learner": learner, "reading": reading, "highlights_on": True}
            events += [Event(client_id=uuid.uuid4(), **step, **common) for step in steps]
            tokens += length
        Reading.objects.bulk_create(readings)
        Event.objects.bulk_create(events, batch_size=2000)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    return tokens


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    news = parser.parse_args().data / "wikinews"
    with Site() as site, tempfile.TemporaryDirectory() as folder:
        site.run("import_articles", news).check_returncode()
        attach(site)
        tokens, runs = fill_log(), {}
        for option in ("--out", "--bundle"):
            start, target = time.monotonic(), Path(folder) / option.strip("-")
            output, sizes = watch(command("export_dlu", option, target), site.env)
            seconds, readings = round(time.monotonic() - start), int(output.split()[0])
            runs[option] = {"readings": readings, "seconds": seconds, "peak MB": max(sizes)}
    print(json.dumps({"tokens": tokens, **runs}))
    sys.exit(
        any(r["seconds"] > MOST_SECONDS or r["peak MB"] > MOST_MEGABYTES for r in runs.values())
    )


if __name__ == "__main__":
    main()
