from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save


class PrivacyConfig(AppConfig):
    name = "readassist.privacy"

    def ready(self) -> None:
        from readassist.privacy import erasure

        post_delete.connect(erasure.note_erased_account, "accounts.User")
        post_delete.connect(erasure.note_revoked_key, "accounts.Invitation")
        post_delete.connect(erasure.note_revoked_key, "research.Token")
        post_save.connect(erasure.note_answer, "accounts.ResearchConsent")
        post_save.connect(erasure.note_answer, "accounts.GuardianConsent")
