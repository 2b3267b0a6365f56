"""Filling a site with a school's year of simulated reading."""

import random
from pathlib import Path

from benchmarks.harness.copying import copy_articles, copy_learner, repeat_readings
from benchmarks.harness.learners import placed_learner, read_in_the_past
from benchmarks.harness.sites import wait_for_aids
from tests.support.site import Site

ARTICLES, LOOKUPS, KEENEST_READINGS = 20_000, 5_000_000, 2000
KEENEST = "learner"


def fill(site: Site, data: Path, share: float) -> None:
    """A smaller site has as many learners, with that share of the articles and of the readings."""
    from readassist.library.models import Article

    site.run("import_articles", data / "wikinews").check_returncode()
    site.run("add_glosses", "es", data / "glosses/wn-wikt-spa.tab").check_returncode()
    wait_for_aids()
    learner, draw = placed_learner(KEENEST), random.Random(0)
    news = list(Article.objects.news())
    read = draw.sample(news, round(share * len(news)))
    read_in_the_past(learner, read, draw)
    copies = copy_articles(round(share * ARTICLES))
    copy_learner(learner, -int(-share * LOOKUPS // learner.events.lookups().count()), copies)
    if share == 1:
        repeat_readings(learner, KEENEST_READINGS // len(read))
