"""Full-text search, and the listing that it and the recommendations keep for each article."""

import numpy as np
from django.contrib.postgres.search import SearchQuery, SearchVector
from django.db.models import Func, Value

from predictors.lexicon.everyday import discounts
from predictors.lookup.history import lemma_keys
from predictors.lookup.logistic import sigmoid
from readassist.annotations.models import pack
from readassist.annotations.scores import shipped_scores
from readassist.browse import coverage
from readassist.browse.models import Listing, SearchEntry
from readassist.library.models import NEWEST_FIRST, ArticleQuerySet, ArticleVersion

LANGUAGE = "english"


def list_version(version: ArticleVersion) -> None:
    """Store what the library page needs to search, sort and recommend an article."""
    document, title = version.document, version.article.title
    content = np.array([token.content for token in document.tokens], dtype=bool)
    logits = shipped_scores(version.pk) - discounts(document.tokens)
    spread = coverage.spread(logits[content], version.word_count)
    Listing(
        article_id=version.article_id,
        spread=pack(spread),
        hardness=float(spread @ sigmoid(coverage.LOGITS)),
        lemmas=np.unique(lemma_keys(document)[content]).astype("<u4").tobytes(),
    ).save()
    SearchEntry(
        article_id=version.article_id,
        title=_stems(title),
        text=_stems(f"{title}\n{version.text}"),
    ).save()


def _stems(text: str) -> Func:
    return Func(SearchVector(Value(text), config=LANGUAGE), function="strip")


def search(articles: ArticleQuerySet, text: str, most: int) -> list[int]:
    """Return the ids of matching articles: matches in the title first, then newest first."""
    # Every word must be there. A phrase or a negation would make Postgres read each text.
    query = SearchQuery(text, config=LANGUAGE)
    ids = articles.order_by(*NEWEST_FIRST).values_list("pk", flat=True)
    in_title = list(ids.filter(searchentry__title=query)[:most])
    return in_title + list(
        ids.filter(searchentry__text=query).exclude(pk__in=in_title)[: most - len(in_title)]
    )
