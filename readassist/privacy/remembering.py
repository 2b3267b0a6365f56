"""Noting erasures and withdrawals as they happen, for `replaying`."""

from readassist.accounts.models import GuardianConsent, Invitation, ResearchConsent, User
from readassist.privacy.models import Erasure, Withdrawal, digest_of
from readassist.research.models import Token


def note_erased_account(instance: User, **_: object) -> None:
    digest = digest_of(instance.research_id)
    Erasure.objects.bulk_create([Erasure(digest)], ignore_conflicts=True)
    Withdrawal.objects.filter(digest=digest).delete()


def note_revoked_key(instance: Token | Invitation, **_: object) -> None:
    Erasure.objects.bulk_create([Erasure(digest_of(instance.digest))], ignore_conflicts=True)


def note_answer(instance: ResearchConsent | GuardianConsent, created: bool, **_: object) -> None:
    if created and not instance.agreed:
        Withdrawal.objects.update_or_create(
            digest=digest_of(instance.user.research_id),
            by_guardian=isinstance(instance, GuardianConsent),
            defaults={"notice_version": instance.notice_version, "at": instance.answered_at},
        )
