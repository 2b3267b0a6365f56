from django.db import models


class Reason(models.TextChoices):
    MANUAL = "manual"
    DAILY = "daily"
    MIGRATION = "before-migration"
    RESTORE = "before-restore"


class Latest(models.Model):
    """When a backup was last made for a reason, on whichever machine.

    It is written before migrations too, so its columns must stay as they are.
    """

    reason = models.CharField(max_length=20, primary_key=True)
    made_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"latest {self.reason} backup"
