"""Where the reader page posts what the learner does."""

from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from predictors.errors import InputError
from readassist.accounts.access import signed_in
from readassist.dictionary.explain import explain
from readassist.library.models import document_of
from readassist.reading.models import Event, Kind, Reading
from readassist.reading.posted import posted_event
from readassist.reading.recording import record

Answer = Callable[[Reading, Event], HttpResponse]
View = Callable[[HttpRequest, int], HttpResponse]


def records(kind: Kind) -> Callable[[Answer], View]:
    """Make a view that authorises, checks and commits an event, and only then answers."""

    def decorator(answer: Answer) -> View:
        @require_POST
        @wraps(answer)
        def view(request: HttpRequest, reading_id: int) -> HttpResponse:
            readings = Reading.objects.open_to(signed_in(request)).only("learner", "version")
            reading = get_object_or_404(readings, pk=reading_id)
            try:
                event = posted_event(kind, reading, request.POST)
            except InputError as error:
                return HttpResponse(str(error), content_type="text/plain", status=400)
            record(event)
            return answer(reading, event)

        return view

    return decorator


@records(Kind.LOOKUP)
def look_up(reading: Reading, event: Event) -> HttpResponse:
    word = explain(document_of(reading.version_id), event.span.start, event.span.stop)
    return HttpResponse(render_to_string("reading/panel.html", {"word": word}))


@records(Kind.SEEN)
def see(reading: Reading, event: Event) -> HttpResponse:
    return HttpResponse(status=204)


@records(Kind.TOGGLED)
def toggle_highlights(reading: Reading, event: Event) -> HttpResponse:
    return HttpResponse(status=204)


@records(Kind.FINISHED)
def finish(reading: Reading, event: Event) -> HttpResponse:
    return redirect("summary", reading.pk)
