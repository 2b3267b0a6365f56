"""Time the library page with 20,000 articles: python -m benchmarks.library DATA

The articles in DATA/wikinews are imported and then copied in the database, each copy with another
date and a slightly different hardness. Exits with 1 if a page's 95th percentile is over budget.
"""

import argparse
import json
import random
import statistics
import sys
from pathlib import Path
from typing import Any

from benchmarks.harness.copying import copy_articles
from benchmarks.harness.learners import seasoned_learner
from benchmarks.harness.sites import attach, wait_for_aids
from benchmarks.harness.visitor import Timing, Visitor
from tests.support.site import Site

ARTICLES, LEARNERS, ROUNDS, MOST_MS = 20_000, 5, 8, 100
PAGES = {
    "first page": "/",
    "page 500": "/?page=500",
    "a common topic": "/?topic=politics",
    "a rare topic": "/?topic=education",
    "a common word": "/?q=said",
    "a rare word": "/?q=penguins",
    "two words": "/?q=prime+minister",
    "common words that seldom meet": "/?q=police+study+president",
    "a word and a topic": "/?q=people&topic=science",
    "no result": "/?q=zxqv",
}


def measure(site: Site) -> dict[str, Any]:
    from readassist.library.models import Article
    from readassist.vocabulary.models import Item

    wait_for_aids()
    earlier, draw = list(Article.objects.news()), random.Random(0)
    clients = [seasoned_learner(f"learner{n}", earlier, draw) for n in range(LEARNERS)]
    copy_articles(ARTICLES)
    times: dict[str, list[Timing]] = {name: [] for name in (*PAGES, "a word's cloud")}
    for number, client in enumerate(clients):
        visitor = Visitor(site.port, client.cookies["sessionid"].value)
        visitor.fetch("/", [])  # A process compiles its templates and queries once.
        for name, address in [*PAGES.items()] * ROUNDS:
            visitor.fetch(address, times[name])
        for item in Item.objects.filter(learner__username=f"learner{number}")[:40]:
            visitor.fetch(f"/words/{item.pk}/around", times["a word's cloud"])
    return {"articles": Article.objects.count()} | {
        name: {
            "median": round(statistics.median(t.server for t in values), 1),
            "p95": round(statistics.quantiles((t.server for t in values), n=20)[-1], 1),
        }
        for name, values in times.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    news = parser.parse_args().data / "wikinews"
    with Site() as site:
        site.run("import_articles", news).check_returncode()
        attach(site)
        result = measure(site)
    print(json.dumps(result))
    sys.exit(any(result[name]["p95"] > MOST_MS for name in PAGES))


if __name__ == "__main__":
    main()
