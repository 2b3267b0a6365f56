"""What a restore must not undo.

These are read from a site before it is replaced, whichever release it has, so their columns must
stay as they are.
"""

import hashlib

from django.db import models


def digest_of(random_id: str) -> str:
    return hashlib.sha256(f"readassist:gone:{random_id}".encode()).hexdigest()


class Erasure(models.Model):
    """An account, an API token or an invitation that is gone. It says neither which nor when."""

    digest = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return self.digest


class Withdrawal(models.Model):
    """The latest no to research. It outlasts a restore to a time before its account was made."""

    pk = models.CompositePrimaryKey("digest", "by_guardian")
    digest = models.CharField(max_length=64)
    by_guardian = models.BooleanField()
    notice_version = models.PositiveSmallIntegerField()
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.digest
