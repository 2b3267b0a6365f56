"""Appending an event, and bringing what is derived from it up to date."""

from django.db import transaction

from readassist.accounts.models import User
from readassist.reading import evidence
from readassist.reading.models import Event, Kind, Reading


def record(event: Event) -> None:
    """Commit an event before returning."""
    if event.kind == Kind.LOOKUP:
        # A learner is waiting. The page soon reports its progress, which refreshes the evidence.
        event.append()
        return
    with transaction.atomic():
        event.append()
        if event.kind == Kind.TOGGLED:
            User.objects.filter(pk=event.learner_id).update(highlights_on=event.highlights_on)
        if event.kind == Kind.FINISHED:
            Reading.objects.filter(pk=event.reading_id, finished_at=None).update(
                finished_at=event.at
            )
        evidence.refresh(event.reading_id)
