"""Choosing articles for a learner, in a time that does not grow with the library."""

import numpy as np
from django.db.models import Exists, OuterRef

from predictors.corpora.dlu import CEFR_LEVELS
from readassist.browse import coverage
from readassist.browse.cards import Shelf
from readassist.library.models import NEWEST_FIRST
from readassist.reading.models import Reading

_NEWEST, _ON_EACH_SIDE = 60, 60
_COLUMNS = (
    "pk",
    "listing__hardness",
    "listing__spread",
    "listing__lemmas",
    "topics",
    "level",
    "current_version__aids__cefr",
)


def recommended(shelf: Shelf, count: int) -> list[int]:
    """Unopened articles, from among the newest and those nearest to the right hardness."""
    opened = Reading.objects.filter(learner=shelf.learner, article=OuterRef("pk"))
    rows = shelf.articles.filter(~Exists(opened), listing__hardness__gt=0).values_list(*_COLUMNS)
    newest = list(rows.order_by(*NEWEST_FIRST)[:_NEWEST])
    if not newest:
        return []
    candidates = {row[0]: row for row in newest}
    if len(newest) == _NEWEST:
        # How this learner's unknown share compares with the average learner's, which is indexed.
        _, hardness, spreads, *_ = zip(*newest, strict=True)
        target = (1 - coverage.IDEAL) / float(np.median((1 - shelf.known(spreads)) / hardness))
        easier = rows.filter(listing__hardness__lt=target).order_by("-listing__hardness")
        harder = rows.filter(listing__hardness__gte=target).order_by("listing__hardness")
        candidates |= {row[0]: row for side in (easier, harder) for row in side[:_ON_EACH_SIDE]}
    ids, _, spreads, lemmas, topics, given, rough = zip(*candidates.values(), strict=True)
    due_words = np.array([len(words) for words in shelf.due_words(lemmas)])
    is_recent = (np.arange(len(ids)) < len(newest)).astype(int)
    own = shelf.learner.cefr_estimated or shelf.learner.cefr_self
    levels = [CEFR_LEVELS.index(a or b or own) for a, b in zip(given, rough, strict=True)]
    levels_up = np.array(levels) - CEFR_LEVELS.index(own)
    merit = coverage.merit(shelf.known(spreads), due_words, is_recent, levels_up)
    main_topics = ["".join(each[:1]) for each in topics]
    return [ids[place] for place in coverage.varied_best(merit, main_topics, count)]


def unfinished(shelf: Shelf, count: int) -> list[int]:
    """Return the articles that the learner began last, and has not finished since."""
    own = Reading.objects.filter(learner=shelf.learner)
    later = own.filter(article=OuterRef("article"), number__gt=OuterRef("number"))
    left = own.filter(~Exists(later), finished_at=None, article__in=shelf.articles)
    return list(left.order_by("-pk").values_list("article", flat=True)[:count])
