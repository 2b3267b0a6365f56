"""The worker's part in bringing a teacher's text in, and deleting one."""

import logging

from django.db import OperationalError, transaction
from django.utils.translation import gettext as _

from predictors.errors import InputError
from readassist.accounts.models import User
from readassist.classrooms.models import Intake, Stage
from readassist.library.adding import Draft, add_article, edit_article
from readassist.library.english import is_english
from readassist.library.importers.isolated import read_apart
from readassist.library.models import Article, ArticleQuerySet, Visibility
from readassist.reading.models import Reading

MOST_UPLOAD_BYTES = 20 * 2**20
_ADAPTED = " (adapted)"

logger = logging.getLogger(__name__)


def own_texts(teacher: User) -> ArticleQuerySet:
    return Article.objects.filter(owner=teacher, visibility=Visibility.CLASSES).on_shelf()


def draft_of(article: Article, *, as_copy: bool) -> Draft:
    """To edit. A copy keeps the credit and says that it is adapted, as licences ask."""
    assert article.current_version
    # A saved edit that the worker has not applied yet is the newest text.
    if waiting := Intake.objects.filter(article=article, stage=Stage.SAVING).order_by("pk").last():
        newest = Draft.from_json(waiting.drafts[0])
    else:
        newest = Draft(article.title, article.current_version.body, is_dialogue=article.is_dialogue)
    is_marked = not (as_copy and article.source) or article.source.endswith(_ADAPTED)
    return Draft(
        newest.title,
        newest.body,
        url=article.url,
        source=article.source if is_marked else article.source[:180] + _ADAPTED,
        licence=article.licence,
        published=article.published,
        is_dialogue=newest.is_dialogue,
    )


@transaction.atomic
def advance_next() -> bool:
    """Take the oldest waiting text one stage on, and say whether there was one."""
    intake = Intake.objects.waiting().select_for_update(skip_locked=True).order_by("pk").first()
    if intake is None:
        return False
    step, fallback = (
        (_read, Stage.REFUSED) if intake.stage == Stage.READING else (_save, Stage.PREVIEW)
    )
    try:
        with transaction.atomic():
            step(intake)
    except OperationalError:
        raise
    except InputError as error:
        intake.stage, intake.problem = fallback, str(error)
    except Exception:
        logger.exception("Cannot take in text %s", intake.pk)
        intake.stage, intake.problem = fallback, _("we could not read this text; try a part of it")
    intake.content = None
    intake.save()
    return True


@transaction.atomic
def delete_text(article: Article) -> None:
    """What others have read is archived instead, since their readings rest on it."""
    if article.assignments.exists():
        raise InputError(_("This text is assigned. Delete its assignments first."))
    if article.readings.exclude(learner=article.owner_id or 0).exists():
        article.is_archived = True
        article.save(update_fields=["is_archived"])
    else:
        Reading.objects.filter(article=article).erase()
        article.delete()


def _read(intake: Intake) -> None:
    content = None if intake.content is None else bytes(intake.content)
    drafts, problems = read_apart(intake.origin, content)
    if not drafts:
        raise InputError(problems[0])
    intake.drafts = [draft.to_json() for draft in drafts]
    intake.stage, intake.problem = Stage.PREVIEW, "\n".join(problems)


def _save(intake: Intake) -> None:
    [draft] = map(Draft.from_json, intake.drafts)
    if not is_english(draft.body):
        raise InputError(_("the text is not in English"))
    if intake.article:
        edit_article(intake.article, draft)
    else:
        intake.article = add_article(draft, intake.teacher, Visibility.CLASSES)
    intake.stage, intake.drafts, intake.problem = Stage.SAVED, [], ""
