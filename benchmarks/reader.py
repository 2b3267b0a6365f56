"""Time start-up, importing, opening an article and a click, against the real `serve`.

python -m benchmarks.reader DATA, where DATA holds wikinews/ and glosses/. One client on loopback
takes each request's round trip, and the server's time from its header. Exits with 1 over a budget.
"""

import argparse
import json
import random
import re
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.harness.learners import seasoned_learner
from benchmarks.harness.sites import attach, wait_for_aids
from benchmarks.harness.visitor import Timing, Visitor, click_form
from tests.support.site import Site

LEARNERS = 20
CLICKS_A_READING = 25
MOST = {"open_ms": 15, "reopen_ms": 15, "click_ms": 5}
MOST_PAGE_KB, MOST_FIRST_START, MOST_LATER_START, LEAST_WORDS_A_SECOND = 100, 60, 10, 3000


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return round(time.perf_counter() - start, 1)


def count_queries(client: Any, article: Any) -> dict[str, int]:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    from readassist.library.models import document_of

    def count(request: Callable[[], Any]) -> tuple[int, Any]:
        with CaptureQueriesContext(connection) as queries:
            response = request()
        return len(queries), response

    document_of(article.current_version_id)
    opening, page = count(lambda: client.get(f"/articles/{article.pk}/"))
    address = re.findall(r'data-reading="(.+?)"', page.text)[0]
    page_word = re.findall(r'data-i="(\d+)" class="highlight"', page.text)[0]
    client.post(address + "lookup", click_form(page_word))  # Each process loads some rows once.
    clicking, _ = count(lambda: client.post(address + "lookup", click_form(page_word)))
    return {"open": opening, "click": clicking}


def read(
    visitor: Visitor, article: Any, times: dict[str, list[Timing]], draw: random.Random
) -> int:
    """Open, click and reload. Returns the bytes of the page with all that it loads."""
    page = visitor.fetch(f"/articles/{article.pk}/", times["open_ms"])
    address = re.findall(r'data-reading="(.+?)"', page)[0]
    for index in draw.sample(re.findall(r'data-i="(\d+)"', page), CLICKS_A_READING):
        panel = visitor.fetch(address + "lookup", times["click_ms"], click_form(index))
        for later in re.findall(r'hx-get="(.+?)"', panel):
            visitor.fetch(later, times["cloud_ms"])
    visitor.fetch(f"/articles/{article.pk}/", times["reopen_ms"])
    loaded = times["open_ms"][-1:]
    for asset in re.findall(r'"(/static/.+?)"', page):
        visitor.fetch(asset, loaded)
    return sum(each.size for each in loaded)


def measure_pages(site: Site) -> dict[str, Any]:
    from readassist.library.models import Article

    articles = Article.objects.all()
    targets = list(articles.filter(current_version__word_count__range=(570, 650)))
    earlier = list(articles.filter(current_version__word_count__range=(300, 569)))
    draw = random.Random(0)
    clients = [seasoned_learner(f"learner{n}", earlier, draw) for n in range(LEARNERS + 1)]
    times: dict[str, list[Timing]] = {name: [] for name in (*MOST, "cloud_ms")}
    sizes = []
    for client in clients[1:]:
        visitor = Visitor(site.port, client.cookies["sessionid"].value)
        sizes += [read(visitor, article, times, draw) for article in targets]
    return {
        **{
            name: {
                "median": round(statistics.median(t.server for t in values), 2),
                "p95": round(statistics.quantiles((t.server for t in values), n=20)[-1], 2),
                "round_trip_median": round(statistics.median(t.round_trip for t in values), 2),
                "requests": len(values),
            }
            for name, values in times.items()
        },
        "queries": count_queries(clients[0], targets[0]),
        "page_kb": round(max(sizes) / 1000, 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    news = data / "wikinews"
    site = Site(env={"READASSIST_ENCODER": "on"})
    result: dict[str, Any] = {"first_start_s": seconds(site.start)}
    try:
        site.stop()
        result["later_start_s"] = seconds(site.start)
        importing = seconds(lambda: site.run("import_articles", news).check_returncode())
        site.run("add_glosses", "es", data / "glosses/wn-wikt-spa.tab").check_returncode()
        attach(site)
        from readassist.library.models import Article

        words = sum(Article.objects.news().values_list("current_version__word_count", flat=True))
        result["import_words_a_second"] = round(words / importing)
        result["words"], result["aids_s"] = words, seconds(wait_for_aids)
        result |= measure_pages(site)
    finally:
        site.stop()
    print(json.dumps(result))
    sys.exit(
        any(result[name]["median"] > most for name, most in MOST.items())
        or result["page_kb"] >= MOST_PAGE_KB
        or result["first_start_s"] > MOST_FIRST_START
        or result["later_start_s"] > MOST_LATER_START
        or result["import_words_a_second"] < LEAST_WORDS_A_SECOND
    )


if __name__ == "__main__":
    main()
