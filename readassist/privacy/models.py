"""What a restore must not undo.

These are read from a site before it is replaced, whichever release it has, so their columns must
stay as they are.
"""

import hashlib

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models


def digest_of(random_id: str) -> str:
    return hashlib.sha256(f"readassist:gone:{random_id}".encode()).hexdigest()


class Erasure(models.Model):
    """An account, its id in a study, an API token or an invitation that is gone.

    It says neither which nor when.
    """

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


class Safeguard(models.Model):
    """The last state of an account, class or article that a restore took away.

    It waits for a later restore, which may bring the row back in an older state.
    """

    key = models.CharField(max_length=200, primary_key=True)
    state = models.JSONField(encoder=DjangoJSONEncoder)

    def __str__(self) -> str:
        return self.key
