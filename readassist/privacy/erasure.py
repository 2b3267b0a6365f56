"""Deleting an account, with everything that refers to it."""

from django.db import transaction
from django.db.models import QuerySet

from readassist.accounts.models import TEACHING_ROLES, User
from readassist.classrooms.models import Classroom
from readassist.library.models import Visibility
from readassist.reading.models import Reading
from readassist.research.stored import withdraw_bundles_of
from readassist.training.jobs import restart_running
from readassist.training.models import ImportedReading


def classes_that_would_go(user: User) -> QuerySet[Classroom]:
    colleagues = User.objects.filter(role__in=TEACHING_ROLES).exclude(pk=user.pk)
    shared = Classroom.objects.filter(teachers__in=colleagues)
    return Classroom.objects.filter(teachers=user).exclude(pk__in=shared)


@transaction.atomic
def erase(user: User) -> None:
    User.objects.select_for_update().get(pk=user.pk)
    withdraw_bundles_of(user)
    # An export of this site may have been imported again.
    ids = [user.research_id, *user.enrolments.values_list("alias", flat=True)]
    imported, _ = ImportedReading.objects.filter(user_id__in=ids).delete()
    if imported or user.readings.filter(article__visibility=Visibility.PUBLIC).exists():
        transaction.on_commit(restart_running, robust=True)
    Classroom.objects.filter(pk__in=classes_that_would_go(user).values("pk")).delete()
    _give_up_texts(user)
    user.delete()


def _give_up_texts(user: User) -> None:
    """Public ones pass to the site, and one that a class still has to that class's teacher."""
    user.articles.filter(visibility=Visibility.PUBLIC).update(owner=None)
    for article in user.articles.filter(visibility=Visibility.CLASSES):
        heirs = User.objects.filter(classes_taught__assignments__article=article).exclude(
            pk=user.pk
        )
        if heir := heirs.order_by("pk").first():
            user.articles.filter(pk=article.pk).update(owner=heir)
        else:
            article.assignments.all().delete()
    Reading.objects.filter(article__owner=user).delete()
    user.articles.all().delete()
