"""One learner alone on the site, and a class that signs in together."""

import random
import re
import statistics
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks.harness.learners import PASSWORD, sessions_of
from benchmarks.harness.visitor import Timing, Visitor, click_form
from tests.support.site import Site

READINGS, CLICKS, PUPILS = 15, 8, 30
PAGES = {"library": "/", "words": "/words/", "review": "/review/", "progress": "/progress/"}


def alone(site: Site, learner: Any) -> dict[str, float]:
    """Median server times in milliseconds, over articles that no process has in memory."""
    from readassist.library.models import Article

    times: dict[str, list[Timing]] = defaultdict(list)
    visitor, draw = Visitor(site.port, *sessions_of([learner])), random.Random()
    for article in draw.sample(list(Article.objects.values_list("pk", flat=True)), READINGS):
        page = visitor.fetch(f"/articles/{article}/", times["open"])
        reading = re.findall(r'data-reading="(.+?)"', page)[0]
        for index in draw.sample(re.findall(r'data-i="(\d+)"[^>]*>\w{5}', page), CLICKS):
            panel = visitor.fetch(reading + "lookup", times["click"], click_form(index))
            for address in re.findall(r'hx-get="(.+?)"', panel):
                visitor.fetch(address, times["cloud"])
            visitor.fetch(reading + "seen", times["report"], click_form(0) | {"paragraphs": "0 1"})
        for name, address in PAGES.items():
            visitor.fetch(address, times[name])
    medians = {name: statistics.median(t.server for t in each) for name, each in times.items()}
    return {"readings": learner.readings.count()} | {k: round(v, 1) for k, v in medians.items()}


def class_arrives(site: Site) -> float:
    """Seconds until the last pupil has signed in, seen the library, and has the article whole."""
    from readassist.accounts.models import User
    from readassist.library.models import Article

    article = random.choice(Article.objects.filter(current_version__word_count__range=(570, 650)))

    def arrive(name: str) -> None:
        visitor, loaded = Visitor(site.port, ""), set[str]()

        def visit(address: str) -> str:
            page = visitor.fetch(address, [])
            for asset in set(re.findall(r'"(/static/.+?)"', page)) - loaded:
                visitor.fetch(asset, [])
                loaded.add(asset)
            return page

        visit("/sign-in/")
        visitor.fetch("/sign-in/", [], {"username": name, "password": PASSWORD})
        visit("/")
        assert "data-reading" in visit(f"/articles/{article.pk}/")

    names = list(User.objects.order_by("pk").values_list("username", flat=True)[2 : 2 + PUPILS])
    start = time.perf_counter()
    with ThreadPoolExecutor(PUPILS) as threads:
        list(threads.map(arrive, names))
    return round(time.perf_counter() - start, 1)
