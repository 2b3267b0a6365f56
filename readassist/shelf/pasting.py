"""A learner's own texts: adding one, and erasing it."""

import logging

from django.db import OperationalError, transaction

from predictors.errors import InputError
from predictors.text import normalise
from readassist.accounts.models import User
from readassist.library.adding import Draft, add_article, copies_of
from readassist.library.english import is_english
from readassist.library.importers.plain import read_plain
from readassist.library.models import Article, ArticleQuerySet, Visibility
from readassist.reading.models import Reading
from readassist.runtime.crashes import attempt
from readassist.shelf.models import Paste

MOST_CHARACTERS, MOST_TEXTS = 30_000, 200

logger = logging.getLogger(__name__)


def own_texts(learner: User) -> ArticleQuerySet:
    return Article.objects.filter(owner=learner, visibility=Visibility.PRIVATE).on_shelf()


@transaction.atomic
def add_next() -> bool:
    """Turn the oldest waiting paste into an article, and say whether there was one."""
    paste = Paste.objects.waiting().select_for_update(skip_locked=True).order_by("pk").first()
    if paste is None:
        return False
    try:
        with attempt(f"adding paste {paste.pk}"), transaction.atomic():
            paste.article = _article(paste) if is_english(paste.text) else None
    except OperationalError:
        raise
    except Exception as error:
        if not isinstance(error, InputError):
            logger.exception("Cannot add paste %s", paste.pk)
        paste.problem = "failed"
    if paste.article:
        paste.title = paste.text = ""
    else:
        paste.problem = paste.problem or "not-english"
    paste.save()
    return True


@transaction.atomic
def erase(article: Article) -> None:
    """With its readings. The words that were looked up in it stay, without their sentences."""
    Reading.objects.filter(article=article).erase()
    article.delete()


def _article(paste: Paste) -> Article:
    if paste.title:
        draft = Draft(paste.title, paste.text)
    else:
        opening = " ".join(normalise(paste.text).split(maxsplit=8)[:8])[:80]
        draft = read_plain(paste.text, fallback_title=opening.rstrip(".,;:") + "…")
    added = add_article(draft, paste.owner, Visibility.PRIVATE)
    article = added or copies_of(draft.body, paste.owner).earliest("is_archived")
    if article.is_archived:
        article.is_archived = False
        article.save(update_fields=["is_archived"])
    return article
