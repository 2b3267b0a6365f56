"""Deleting an account with all that refers to it, and doing so again after a restore."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from django.db import IntegrityError, OperationalError, connection, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from readassist.accounts.models import (
    TEACHING_ROLES,
    GuardianConsent,
    Invitation,
    ResearchConsent,
    Role,
    User,
)
from readassist.classrooms.models import Classroom
from readassist.library.models import Visibility
from readassist.privacy.models import Erasure, Withdrawal, digest_of
from readassist.reading.models import Reading
from readassist.research.exports import withdraw_exports_of
from readassist.research.models import Token
from readassist.training.jobs import restart_running
from readassist.training.models import ImportedReading

_TRIES = 4


def note_erased(random_ids: Iterable[str]) -> None:
    digests = list(map(digest_of, random_ids))
    Erasure.objects.bulk_create(map(Erasure, digests), ignore_conflicts=True)
    Withdrawal.objects.filter(digest__in=digests).delete()


def note_erased_account(instance: User, **_: object) -> None:
    note_erased([instance.research_id])


def note_revoked_key(instance: Token | Invitation, **_: object) -> None:
    note_erased([instance.digest])


def note_answer(instance: ResearchConsent | GuardianConsent, created: bool, **_: object) -> None:
    if created and not instance.agreed:
        Withdrawal.objects.update_or_create(
            digest=digest_of(instance.user.research_id),
            by_guardian=isinstance(instance, GuardianConsent),
            defaults={"notice_version": instance.notice_version, "at": instance.answered_at},
        )


def classes_that_would_go(user: User) -> QuerySet[Classroom]:
    colleagues = User.objects.filter(role__in=TEACHING_ROLES).exclude(pk=user.pk)
    shared = Classroom.objects.filter(teachers__in=colleagues)
    return Classroom.objects.filter(teachers=user).exclude(pk__in=shared)


def obstacle_to_deleting_oneself(user: User) -> str:
    """Say why this person must ask someone else to delete their account, if they must."""
    others = User.objects.filter(role=Role.ADMINISTRATOR).exclude(pk=user.pk)
    if user.is_administrator and not others.exists():
        message = _(
            "You are the only administrator, so this page cannot delete your account. To hand the "
            "site over, run “readassist delete_account %s --yes” on the server. The next start "
            "prints a link for a new administrator."
        )
        return message % user.username
    teachers = User.objects.filter(role__in=TEACHING_ROLES)
    if user.memberships.present().managed().filter(classroom__teachers__in=teachers).exists():
        return _(
            "Your school made this account, and it holds your class work. Please ask your teacher "
            "to delete it. They can do that at once."
        )
    return ""


def erase(user: User) -> None:
    """Delete an account, also while its owner is still clicking."""
    user.sessions.all().delete()
    # A request that was already under way may add a row, or hold a lock, that stops one try.
    for _try in range(_TRIES - 1):
        with suppress(IntegrityError, OperationalError):
            return _erase(user.pk)
    return _erase(user.pk)


@transaction.atomic
def _erase(user_id: int) -> None:
    if (user := User.objects.select_for_update().filter(pk=user_id).first()) is None:
        return
    withdraw_exports_of(user)
    # An export of this site may have been imported again.
    ids = [user.research_id, *user.enrolments.values_list("alias", flat=True)]
    note_erased(ids)
    imported, _kinds = ImportedReading.objects.filter(user_id__in=ids).delete()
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
    Reading.objects.filter(article__owner=user).erase()
    user.articles.all().delete()


class Lists(NamedTuple):
    erasures: list[Erasure]
    withdrawals: list[Withdrawal]


class Outcome(NamedTuple):
    accounts: int
    consents: int
    keys: int


def read_lists() -> Lists:
    """Read the erasures and withdrawals of the site that is about to be replaced, if any."""
    if Erasure._meta.db_table not in connection.introspection.table_names():
        return Lists([], [])
    return Lists(list(Erasure.objects.all()), list(Withdrawal.objects.all()))


def replay(lists: Lists) -> Outcome:
    """Join the replaced site's lists to the backup's, and act on both."""
    Erasure.objects.bulk_create(lists.erasures, batch_size=1000, ignore_conflicts=True)
    for withdrawal in lists.withdrawals:
        if not Withdrawal.objects.filter(pk=withdrawal.pk, at__gte=withdrawal.at).exists():
            withdrawal.save()
    Withdrawal.objects.filter(digest__in=Erasure.objects.values("digest")).delete()

    gone = set(Erasure.objects.values_list("digest", flat=True))
    keys: list[Token | Invitation] = [*Token.objects.all(), *Invitation.objects.all()]
    revoked = [key.delete() for key in keys if digest_of(key.digest) in gone]
    people = {digest_of(each): pk for pk, each in User.objects.values_list("pk", "research_id")}
    erased = sorted(people[digest] for digest in gone & people.keys())
    for pk in erased:
        erase(User.objects.get(pk=pk))
    imported = ImportedReading.objects.values_list("user_id", flat=True).distinct()
    theirs = [user_id for user_id in imported if digest_of(user_id) in gone]
    ImportedReading.objects.filter(user_id__in=theirs).delete()
    withdrawn = sum(
        _withdraw_again(User.objects.get(pk=people[each.digest]), each)
        for each in Withdrawal.objects.all()
        if each.digest in people
    )
    return Outcome(len(erased), withdrawn, len(revoked))


def _withdraw_again(user: User, withdrawal: Withdrawal) -> bool:
    answers = user.guardian_consents if withdrawal.by_guardian else user.consents
    latest = answers.order_by("pk").last()
    if latest is None or not latest.agreed or latest.answered_at > withdrawal.at:
        return False
    answers.create(
        agreed=False, notice_version=withdrawal.notice_version, answered_at=withdrawal.at
    )
    return True
