"""Who is in each export, so that a withdrawal deletes its file and reaches its researcher."""

from collections.abc import Collection

from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from readassist.accounts.models import User
from readassist.research.models import KEPT_FOR, Export, Status


@transaction.atomic
def publish(export: Export, learner_ids: Collection[int], status: Status) -> None:
    """Save an export with its learners, as withdrawn if one has left since it was read."""
    # The lock makes an erasure either come before the check, or find the export.
    learners = User.objects.filter(pk__in=learner_ids).select_for_update(no_key=True)
    ids = list(learners.order_by("pk").values_list("pk", flat=True))
    all_agree = User.objects.agreed_to_research().filter(pk__in=ids).count() == len(learner_ids)
    export.learner_count = len(learner_ids)
    export.status = status if all_agree else Status.WITHDRAWN
    export.save()
    export.learners.set(ids if all_agree else [])


def withdraw_exports_of(user: User, **_: object) -> None:
    Export.objects.in_use().filter(learners=user).update(status=Status.WITHDRAWN)
    transaction.on_commit(tidy, robust=True)


def tidy() -> None:
    """Bring every status up to date, and delete the files that may no longer be had."""
    # Consent also lapses with a change of the age of consent, or of the notice.
    lapsed = User.objects.exclude(pk__in=User.objects.agreed_to_research())
    Export.objects.in_use().filter(learners__in=lapsed).update(status=Status.WITHDRAWN)
    old = Export.objects.filter(status=Status.READY, at__lt=timezone.now() - KEPT_FOR)
    old.update(status=Status.EXPIRED)
    Export.learners.through.objects.exclude(export__in=Export.objects.in_use()).delete()
    # A row names its file until that is gone.
    stored = Export.objects.exclude(file="")
    for export in stored.exclude(status__in=[Status.READY, Status.RUNNING]):
        default_storage.delete(export.file)
        Export.objects.filter(pk=export.pk).update(file="")
