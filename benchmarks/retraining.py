"""Time `readassist retrain` on a simulated log of the DLU data's size, and on ten times that.

python -m benchmarks.retraining DATA, where DATA holds wikinews/. The time is the whole command's:
starting a worker, the snapshot, training, judging, storing and rescoring.
"""

import argparse
import json
import subprocess
import time
import uuid
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks.harness.sites import attach
from benchmarks.simulated_learners import click_chances, people, true_difficulty, unknown_words
from tests.support.site import Site, command

DLU_LABELS = 266_000
READINGS_A_LEARNER = 2  # As in the DLU data.


def grow_log(labels: int, seed: int) -> None:
    """Add finished readings with about this many labelled tokens."""
    from readassist.accounts.models import User
    from readassist.annotations.model_versions import active_version
    from readassist.library.models import Article, document_of
    from readassist.reading.models import Event, Kind, Reading

    articles = list(Article.objects.news().values_list("pk", "current_version"))
    documents = [document_of(version) for _, version in articles]
    difficulty, model = true_difficulty(documents), active_version()
    mean_labels = np.mean([sum(token.content for token in each.tokens) for each in documents])
    random, began = np.random.default_rng(seed), datetime(2020 + seed, 1, 1, tzinfo=UTC)
    users, readings, events = [], [], []
    for person in people(round(labels / mean_labels / READINGS_A_LEARNER), seed):
        profile = {"l1": person.l1, "cefr_self": person.level, "under_16": False}
        users.append(User(username=person.name, **profile))
        for text in random.choice(len(articles), READINGS_A_LEARNER, replace=False):
            document, began = documents[text], began + timedelta(minutes=20)
            ended = began + timedelta(minutes=15)
            reading = Reading(
                **profile,
                **dict(zip(("article_id", "version_id"), articles[text], strict=True)),
                **{"learner": users[-1], "number": 1, "started_at": began, "finished_at": ended},
                **{"model": model, "scores": b"", "eligible": [], "shown": []},
                **{"withholding_rate": 0, "highlights_on": False, "is_simulated": False},
            )
            chances = click_chances(unknown_words(person, document, difficulty[text]), document)
            clicks = np.flatnonzero(random.random(len(chances)) < chances).tolist()
            steps: list[dict[str, Any]] = [
                {"kind": Kind.SEEN, "paragraphs": list(range(document.tokens[-1].paragraph + 1))},
                *({"kind": Kind.LOOKUP, "start": index, "end": index + 1} for index in clicks),
            ]
            common = {"learner": users[-1], "reading": reading, "at": ended, "highlights_on": False}
            events += [Event(client_id=uuid.uuid4(), **common, **step) for step in steps]
            readings.append(reading)
    User.objects.bulk_create(users)
    Reading.objects.bulk_create(readings, 1000)
    Event.objects.bulk_create(events, 1000)


def time_retraining(site: Site, kind: str) -> dict[str, Any]:
    """Memory is the peak, summed over the command, its worker and the job."""
    site.run("activate_model", "frequency").check_returncode()
    start, peak = time.perf_counter(), 0
    with psutil.Popen(
        command("retrain", "--model", kind), env=site.env, text=True, stdout=subprocess.PIPE
    ) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.25)
        lines = process.stdout.read().splitlines()
    seconds = round(time.perf_counter() - start)
    return {"seconds": seconds, "peak_gb": round(peak / 1e9, 2), "log": [*lines[:2], lines[-1]]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", action="append", help="default: words and contextual")
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10], help="sizes, in DLUs")
    arguments = parser.parse_args()
    site = Site()
    attach(site)
    from readassist.runtime import database

    with database.available():
        site.run("import_articles", arguments.data / "wikinews").check_returncode()
        for seed, (before, times) in enumerate(pairwise([0, *sorted(arguments.times)])):
            grow_log((times - before) * DLU_LABELS, seed)
            for kind in arguments.model or ["words", "contextual"]:
                result = {"model": kind, "labels": times * DLU_LABELS}
                print(json.dumps(result | time_retraining(site, kind)), flush=True)


if __name__ == "__main__":
    main()
