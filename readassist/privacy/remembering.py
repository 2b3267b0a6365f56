"""Noting erasures and withdrawals as they happen, for `replaying`."""

from collections.abc import Iterable

from readassist.accounts.models import GuardianConsent, Invitation, ResearchConsent, User
from readassist.privacy.models import Erasure, Withdrawal, digest_of
from readassist.research.models import Token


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
