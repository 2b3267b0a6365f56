"""Feedback on a summary, in the form that is stored and shown."""

from contextlib import suppress
from typing import Any

from django.conf import settings

from predictors.errors import InputError
from predictors.summaries import Feedback, review
from predictors.text import Document, analyse
from readassist.library.classifying import is_english
from readassist.library.models import ArticleVersion
from readassist.reading.models import Reading
from readassist.runtime.jobs import Job
from readassist.summaries.models import Summary
from readassist.vocabulary.models import Item


class ReviewSummary(Job):
    """Give a summary its feedback. The key is its reading's id."""

    @classmethod
    def sweep(cls) -> None:
        cls.ensure(Summary.objects.waiting().values_list("pk", flat=True))

    def run(self) -> None:
        for summary in Summary.objects.waiting().filter(pk=int(self.key)):
            # The learner may send another meanwhile.
            unchanged = Summary.objects.filter(pk=summary.pk, text=summary.text)
            unchanged.update(feedback=feedback_on(summary))

    def fail(self, problem: str) -> None:
        Summary.objects.waiting().filter(pk=int(self.key)).update(feedback={})


def looked_up(reading: Reading) -> list[str]:
    items = Item.objects.filter(meetings__reading=reading, is_offensive=False, is_known=False)
    return list(dict.fromkeys(items.order_by("meetings").values_list("lemma", flat=True)))


def feedback_on(summary: Summary) -> dict[str, Any]:
    """Review a summary. `pieces` is its text in order, each piece with whether it was copied."""
    if not is_english(summary.text):
        return {"is_english": False}
    version, words = summary.reading.version, looked_up(summary.reading)
    written = analyse(summary.text)
    found = _review(version, written, words)
    cuts = [0, *(at for span in found.copied for at in span), len(written.text)]
    pieces = [(written.text[cuts[n] : cuts[n + 1]], n % 2 == 1) for n in range(len(cuts) - 1)]
    return {
        "points": [(version.text[p.start : p.end], p.verdict) for p in found.points],
        "is_english": True,
        "pieces": pieces,
        "has_copied": bool(found.copied),
        "used": found.used,
        "unused": [word for word in words if word not in found.used],
    }


def _review(version: ArticleVersion, written: Document, words: list[str]) -> Feedback:
    """Without the encoder where it is off or cannot be had."""
    given = version.document, written, words
    if settings.AIDS_USE_ENCODER:
        with suppress(InputError):
            return review(*given, has_title=version.starts_with_title, encoder=True)
    return review(*given, has_title=version.starts_with_title, encoder=False)
