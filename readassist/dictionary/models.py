from django.db import models


class Headword(models.Model):
    """A word or phrase as one part of speech in one source, with all that a click shows of it.

    `Bush` and `bush` are two rows. An irregular form such as `took` has a copy of its headword's
    row, so that one index scan answers a click.
    """

    key = models.TextField(db_collation="C")
    form = models.TextField(help_text="The folded spelling that leads here.")
    text = models.TextField(help_text="The headword as it is displayed.")
    pos = models.TextField(help_text="A Universal tag.")
    source = models.TextField()
    uses = models.PositiveIntegerField(help_text="Its count in WordNet's tagged corpus.")
    senses = models.JSONField(help_text="A list of `rows.StoredSense`, each as an array.")

    class Meta:
        indexes = [models.Index(fields=["key"], name="dictionary_headword_key")]

    def __str__(self) -> str:
        return f"{self.text} ({self.pos})"


class Edition(models.Model):
    """Says which version of the built-in sources the table of headwords holds."""

    fingerprint = models.TextField()

    def __str__(self) -> str:
        return self.fingerprint
