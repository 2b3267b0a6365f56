"""Time the reports of 200 pupils and 100 assignments: python -m benchmarks.class_report DATA

The assignments are the articles in DATA/wikinews. Every pupil has read every one, with simulated
look-ups. Exits with 1 if a report's median is over budget.
"""

import argparse
import json
import statistics
import sys
import uuid
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness.sites import attach
from benchmarks.harness.visitor import Timing, Visitor
from tests.support.site import Site

PUPILS, ASSIGNMENTS, ROUNDS, MOST_MS = 200, 100, 15, 300
REPORTS = ("class", "overview", "assignment", "pupil")
_WITH_EVIDENCE = 15


def build_class() -> Any:
    from django.utils import timezone

    from readassist.accounts.models import User
    from readassist.classrooms.assigning import assign
    from readassist.classrooms.enrolling import enrol
    from readassist.classrooms.formats.roster import Pupil
    from readassist.classrooms.models import Classroom
    from readassist.library.models import Article

    classroom = Classroom.objects.create(name="Year 9", level="B1", is_simulated=True)
    teacher = User.objects.create(username="t", role="teacher", cefr_self="C2", under_16=False)
    classroom.teachers.add(teacher)
    languages, levels = ("es", "ar", "zh", "uk", "fr"), ("A2", "B1", "B2")
    roster = [Pupil(f"Pupil {n}", languages[n % 5], levels[n % 3]) for n in range(PUPILS)]
    enrol(classroom, roster, under_16=True)
    dice, today = np.random.default_rng(0), timezone.now().date()
    assignments = [
        assign(classroom, article, today - timedelta(ASSIGNMENTS - n), has_highlights=True)
        for n, article in enumerate(Article.objects.news()[:ASSIGNMENTS])
    ]
    for assignment in assignments:
        read_by_all(assignment, dice, with_evidence=assignment in assignments[-_WITH_EVIDENCE:])
    return classroom


def read_by_all(assignment: Any, dice: np.random.Generator, *, with_evidence: bool) -> None:
    """The log is written in bulk, and summed up by the site's own code."""
    from django.utils import timezone

    from readassist.annotations.models import unpack
    from readassist.annotations.scores import shipped
    from readassist.classrooms.assigning import tally
    from readassist.classrooms.models import Attempt
    from readassist.classrooms.words import words_of
    from readassist.reading import evidence
    from readassist.reading.models import Event, Kind, Reading

    words, now = words_of(assignment.version_id), timezone.now()
    firsts = np.array([words.tokens_of(word)[0] for word in range(len(words.names))])
    predictions = list(assignment.predictions.select_related("member__pupil"))
    same: dict[str, Any] = {
        **{"article_id": assignment.article_id, "version_id": assignment.version_id, "number": 1},
        **{"started_at": now - timedelta(minutes=20), "finished_at": now, "model_id": shipped().pk},
        **{"under_16": True, "is_simulated": True, "withholding_rate": 0, "highlights_on": True},
        **{"scores": b"", "conditions": assignment.conditions},
    }
    readings, attempts, events = [], [], []
    for prediction in predictions:
        chances, pupil = unpack(prediction.chances), prediction.member.pupil
        lit = firsts[chances > 0.2].tolist()
        own = {"learner": pupil, "l1": pupil.l1, "cefr_self": pupil.cefr_self}
        readings.append(reading := Reading(eligible=lit, shown=lit, **own, **same))
        who = {"member": prediction.member, "level": pupil.cefr_self, "l1": pupil.l1}
        attempts.append(Attempt(assignment=assignment, reading=reading, started_at=now, **who))
        clicked = firsts[dice.random(len(firsts)) < chances].tolist()
        steps: list[dict[str, Any]] = [
            *({"kind": Kind.LOOKUP, "start": at, "end": at + 1} for at in clicked),
            {"kind": Kind.SEEN, "paragraphs": [*range(words.document.tokens[-1].paragraph + 1)]},
        ]
        common: dict[str, Any] = {"learner": pupil, "reading": reading, "highlights_on": True}
        events += [Event(client_id=uuid.uuid4(), **step, **common) for step in steps]
    Reading.objects.bulk_create(readings)
    Attempt.objects.bulk_create(attempts)
    Event.objects.bulk_create(events, batch_size=2000)
    tally(assignment.attempts.all())
    for reading in readings if with_evidence else ():
        evidence.refresh(reading.pk)


def measure(site: Site, classroom: Any) -> dict[str, Any]:
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext
    from django.urls import reverse

    from readassist.library.models import Article
    from readassist.reading.models import Event

    assignment, text = classroom.assignments.last(), Article.objects.news()[ASSIGNMENTS]
    pages = {
        "class": [],
        "overview": [],
        "assignment": [assignment.pk],
        "pupil": [classroom.members.first().pk],
        "forecast": [text.pk],
    }
    client = Client(SERVER_NAME="localhost")
    client.force_login(classroom.teachers.get())
    visitor = Visitor(site.port, client.cookies["sessionid"].value)
    result: dict[str, Any] = {"look-ups": Event.objects.lookups().count()}
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    for name, arguments in pages.items():
        address, times = reverse(name, args=[classroom.pk, *arguments]), list[Timing]()
        for _ in range(ROUNDS):
            visitor.fetch(address, times)
        client.get(address)
        with CaptureQueriesContext(connection) as queries:
            client.get(address)
        server = [each.server for each in times]
        result[name] = {
            "median": round(statistics.median(server)),
            "slowest": round(max(server)),
            "queries": len(queries),
        }
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    news = parser.parse_args().data / "wikinews"
    with Site() as site:
        site.run("import_articles", news).check_returncode()
        attach(site)
        result = measure(site, build_class())
    print(json.dumps(result))
    sys.exit(any(result[name]["median"] > MOST_MS for name in REPORTS))


if __name__ == "__main__":
    main()
