"""The bundles that the site keeps, until they expire or someone in them withdraws."""

from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from readassist.accounts.models import User
from readassist.research.models import KEPT_FOR, Export, Status


def all_still_agree(export: Export) -> bool:
    agreeing = User.objects.agreed_to_research().filter(pk__in=export.learners.values("pk"))
    return agreeing.count() == export.learner_count


def check(export: Export) -> None:
    """Before a download, since consent also lapses with a change of age or of the notice."""
    if export.status == Status.READY and not all_still_agree(export):
        Export.objects.filter(pk=export.pk).update(status=Status.WITHDRAWN)
    tidy()
    export.refresh_from_db()


def withdraw_bundles_of(user: User, **_: object) -> None:
    Export.objects.filter(learners=user, status=Status.READY).update(status=Status.WITHDRAWN)
    transaction.on_commit(tidy, robust=True)


def tidy() -> None:
    """Delete the files that may no longer be had. A row names its file until that is gone."""
    old = Export.objects.filter(status=Status.READY, at__lt=timezone.now() - KEPT_FOR)
    old.update(status=Status.EXPIRED)
    for export in Export.objects.exclude(file="").exclude(
        status__in=[Status.READY, Status.RUNNING]
    ):
        default_storage.delete(export.file)
        export.learners.clear()
        Export.objects.filter(pk=export.pk).update(file="")
