"""A learner's own texts: adding one, and erasing it."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from predictors.text import normalise
from readassist.accounts.models import User
from readassist.browse.models import Paste
from readassist.library.adding import Draft, add_article, copies_of
from readassist.library.classifying import is_english
from readassist.library.importers.plain import read_plain
from readassist.library.models import Article, ArticleQuerySet, Visibility
from readassist.reading.models import Reading
from readassist.runtime.jobs import Job

MOST_CHARACTERS, MOST_TEXTS = 30_000, 200
# A refused text is kept this long, so that its owner can mend it.
KEPT_FOR = timedelta(days=1)


def own_texts(learner: User) -> ArticleQuerySet:
    return Article.objects.filter(owner=learner, visibility=Visibility.PRIVATE).on_shelf()


class AddPaste(Job):
    """Turn a learner's pasted text into a private article."""

    @classmethod
    def sweep(cls) -> None:
        Paste.objects.filter(at__lt=timezone.now() - KEPT_FOR).delete()
        cls.ensure(Paste.objects.waiting().values_list("pk", flat=True))

    @transaction.atomic
    def run(self) -> None:
        for paste in Paste.objects.waiting().filter(pk=self.key).select_for_update():
            if is_english(paste.text):
                paste.article, paste.title, paste.text = _article(paste), "", ""
            else:
                paste.problem = "not-english"
            paste.save()

    def fail(self, problem: str) -> None:
        Paste.objects.waiting().filter(pk=self.key).update(problem="failed")


@transaction.atomic
def erase(article: Article) -> None:
    """Delete a text with its readings. Its looked-up words stay, without their sentences."""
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
