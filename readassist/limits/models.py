from django.db import models


class Counter(models.Model):
    """How often something was done lately. Who did it cannot be read from the row."""

    # A hash, keyed by the site's secret, of the rate's name and of who is counted.
    key = models.CharField(max_length=32, primary_key=True)
    count = models.IntegerField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.count} until {self.expires_at}"
