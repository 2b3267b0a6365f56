"""Where the reader page posts what the learner does."""

from collections.abc import Callable
from functools import wraps

from django.db import IntegrityError
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from predictors.errors import InputError
from readassist.accounts.access import signed_in
from readassist.reading import seams
from readassist.reading.models import Event, Kind, Reading
from readassist.reading.recording import posted_event, record
from readassist.runtime.caching import Compiled

Answer = Callable[[Reading, Event], HttpResponse]
View = Callable[[HttpRequest, int], HttpResponse]


@Compiled
def _own_reading(user_id: int, reading_id: int) -> QuerySet[Reading]:
    readings = Reading.objects.open_to(user_id).with_aids().with_is_free()
    return readings.filter(pk=reading_id).only("learner", "article", "version", "started_at")


def records(kind: Kind) -> Callable[[Answer], View]:
    """Make a view that authorises, checks and commits an event, and only then answers."""

    def decorator(answer: Answer) -> View:
        @require_POST
        @wraps(answer)
        def view(request: HttpRequest, reading_id: int) -> HttpResponse:
            reading = _own_reading.first(signed_in(request).pk, reading_id)
            if reading is None:
                raise Http404
            reading.learner = signed_in(request)
            try:
                event = posted_event(kind, reading, request.POST)
            except InputError as error:
                return HttpResponse(str(error), content_type="text/plain", status=400)
            try:
                record(event)
                if not reading.is_free:
                    seams.logged_under_conditions.send(Event, event=event)
                return answer(reading, event)
            except IntegrityError:
                # Its text may have just been deleted in another tab.
                get_object_or_404(Reading, pk=reading_id)
                raise

        return view

    return decorator


def logs(kind: Kind) -> View:
    """Make a view that records an event and has nothing to say back."""
    return records(kind)(lambda reading, event: HttpResponse(status=204))


@records(Kind.FINISHED)
def finish(reading: Reading, event: Event) -> HttpResponse:
    return redirect("finished", reading.pk)
