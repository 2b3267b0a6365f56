"""Time what someone waits for while other people keep the worker busy.

python -m benchmarks.jobs DATA, where DATA holds wikinews/. Exits with 1 over the budget.
"""

import argparse
import csv
import json
import re
import socket
import statistics
import sys
import time
from pathlib import Path
from typing import Any

from benchmarks.harness.learners import sessions_of
from benchmarks.harness.sites import attach, wait_for_aids
from benchmarks.harness.visitor import Timing, Visitor, click_form
from tests.support.site import Site

MOST_SECONDS = 3.0


def paste(visitor: Visitor, learner: Any, text: str) -> float:
    """Paste a text through the page, and return the seconds until it can be read."""
    start = time.perf_counter()
    visitor.fetch("/texts/", [], {"text": text})
    while learner.pastes.waiting().exists():
        time.sleep(0.02)
    assert learner.pastes.latest("pk").article_id
    return round(time.perf_counter() - start, 2)


def measure(site: Site, news: str, silent_port: int) -> dict[str, Any]:
    from readassist.accounts.models import User
    from readassist.classrooms.intake import hand_over
    from readassist.classrooms.models import Classroom, Stage
    from readassist.library.models import Article
    from readassist.vocabulary.transfer import ImportWords
    from readassist.vocabulary.word_lists import Row

    ana, bob, tom = (
        User.objects.create(username=name, cefr_self="B1", l1="es", under_16=False)
        for name in ("ana", "bob", "tom")
    )
    anas, bobs = (Visitor(site.port, session) for session in sessions_of([ana, bob]))
    wait_for_aids()
    result: dict[str, Any] = {"first_paste_s": paste(anas, ana, "The first ship left the port.")}

    for start in range(0, 6 * 29_000, 29_000):
        bobs.fetch("/texts/", [], {"text": news[start : start + 29_000]})
    result["behind_long_pastes_s"] = paste(anas, ana, "The second ship left the port.")
    result["long_pastes_still_waiting"] = bob.pastes.waiting().count()

    classroom = Classroom.objects.create(name="7B", level="B1")
    for number in range(2):
        address = f"http://127.0.0.1:{silent_port}/{number}"
        hand_over(classroom.intakes.create(teacher=tom, stage=Stage.READING, origin=address))
    result["behind_silent_addresses_s"] = paste(anas, ana, "The third ship left the port.")
    result["addresses_still_waiting"] = classroom.intakes.waiting().count()

    page = anas.fetch(f"/articles/{Article.objects.filter(is_sample=True).latest('pk').pk}/", [])
    address, places = (
        re.findall(r'data-reading="(.+?)"', page)[0],
        re.findall(r'data-i="(\d+)"', page),
    )
    words = sorted(set(re.findall(r"\b[a-z]{4,}\b", news)))
    for start in range(16):
        rows = [Row(word) for word in words[start::16][:400]]
        ImportWords.submit(bob.word_imports.create(rows=rows, unused_columns=[]).pk, bob.pk)
    clicks: list[Timing] = []
    for place in places[:100]:
        anas.fetch(address + "lookup", clicks, click_form(place))
    trips = [round(each.round_trip, 1) for each in clicks]
    result["click_beside_lists_ms"] = {"median": statistics.median(trips), "most": max(trips)}
    result["lists_still_waiting"] = bob.word_imports.filter(result__isnull=True).count()
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    with (parser.parse_args().data / "wikinews/wikinews_2019.csv").open(encoding="utf-8") as file:
        news = "\n\n".join(row["text"] for row in csv.DictReader(file))
    settings = {"READASSIST_ENCODER": "on", "READASSIST_PRIVATE_HOSTS": "127.0.0.1"}
    with socket.create_server(("127.0.0.1", 0)) as silent, Site(env=settings) as site:
        attach(site)
        result = measure(site, news, silent.getsockname()[1])
    print(json.dumps(result))
    waits = result["behind_long_pastes_s"], result["behind_silent_addresses_s"]
    sys.exit(max(waits) > MOST_SECONDS)


if __name__ == "__main__":
    main()
