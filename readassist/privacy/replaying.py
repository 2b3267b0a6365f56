"""Erasing and withdrawing again, after a restore has brought back older data."""

from typing import NamedTuple

from django.db import connection

from readassist.accounts.models import Invitation, User
from readassist.privacy.erasure import erase
from readassist.privacy.models import Erasure, Withdrawal, digest_of
from readassist.research.models import Token
from readassist.training.models import ImportedReading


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
