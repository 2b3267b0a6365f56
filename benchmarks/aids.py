"""Time the worker's aids for articles of about 500 words, and count the examples that they give.

python -m benchmarks.aids DATA, where DATA holds wikinews/. Exits with 1 over the budget.
"""

import argparse
import json
import statistics
import sys
import time
from pathlib import Path
from typing import Any

from benchmarks.harness.sites import attach
from tests.support.site import Site

MOST_SECONDS = 5.0
LEVELS = ("A1", "A2", "B1", "B2", "C1")


def timings() -> dict[str, Any]:
    """Cold: the worker has met no gloss yet. Warm: it goes through the library in its own order."""
    from predictors.senses import SENSES
    from readassist.annotations.pipeline import pending, prepare
    from readassist.annotations.toolkit import load_toolkit
    from readassist.library.models import ArticleVersion

    def seconds(version: Any, models: Any) -> float:
        start = time.perf_counter()
        prepare(version, models)
        return (time.perf_counter() - start) * 500 / int(version.word_count)

    start = time.perf_counter()
    toolkit = load_toolkit()
    prepare(ArticleVersion.objects.earliest("word_count"), toolkit)
    loading = time.perf_counter() - start
    waiting = [article.current_version for article in pending(toolkit.recipe)]
    timed = [each for each in waiting if each and 450 <= each.word_count <= 550]
    cold = [seconds(each, toolkit._replace(senses=SENSES.load("default"))) for each in timed]
    everything = {each: seconds(each, toolkit) for each in waiting}
    return {
        "loading_s": round(loading, 1),
        "articles": len(timed),
        "cold_s": summary(cold),
        "warm_s": summary([everything[each] for each in timed]),
    }


def summary(values: list[float]) -> dict[str, float]:
    return {"median": round(statistics.median(values), 2), "most": round(max(values), 2)}


def coverage() -> dict[str, Any]:
    """For a new learner at each level, the share of highlights whose panel has an example."""
    from readassist.accounts.models import User
    from readassist.library.models import Article
    from readassist.reading.models import Reading
    from readassist.reading.opening import open_article
    from readassist.reading.panel import panel_for, word_at

    shares = {}
    for level in LEVELS:
        learner = User.objects.create(username=level, cefr_self=level, under_16=False)
        for article in Article.objects.news()[::4]:
            open_article(learner, article)
        found = [
            bool(panel_for(reading, span, word_at(reading, span)).examples)
            for reading in Reading.objects.filter(learner=learner).with_aids()
            for span in (range(place, place + 1) for place in reading.eligible)
        ]
        shares[level] = {"highlights": len(found), "with_example": round(statistics.mean(found), 3)}
    return shares


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    news = parser.parse_args().data / "wikinews"
    site = Site(env={"READASSIST_ENCODER": "on"})
    site.run("prepare", site.url).check_returncode()
    site.run("import_articles", news).check_returncode()
    attach(site)
    from readassist.runtime.postgres import EmbeddedPostgres

    with EmbeddedPostgres(site.home).in_use():
        result = timings() | {"coverage": coverage()}
    print(json.dumps(result))
    sys.exit(result["cold_s"]["most"] > MOST_SECONDS)


if __name__ == "__main__":
    main()
