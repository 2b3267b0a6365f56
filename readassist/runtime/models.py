from django.db import models


class Unfinished(models.Model):
    """Work that has begun and not returned: it is under way, or its process has died."""

    name = models.TextField(primary_key=True)
    starts = models.PositiveIntegerField()
    last_start = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
