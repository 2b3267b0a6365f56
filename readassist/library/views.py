from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from predictors.errors import InputError
from readassist.accounts.access import require_administrator
from readassist.library import wikinews
from readassist.library.forms import ArchiveForm, FeedForm
from readassist.library.jobs import ImportWikinews, PollFeeds
from readassist.library.models import ArchiveImport, Feed


@require_safe
def sources(request: HttpRequest) -> HttpResponse:
    """Show the feeds and the Wikinews import. The page polls its own address."""
    require_administrator(request)
    return _page(request)


@require_POST
def follow(request: HttpRequest) -> HttpResponse:
    require_administrator(request)
    form = FeedForm(request.POST)
    if not form.is_valid():
        return _page(request, feed_form=form)
    Feed.objects.get_or_create(url=form.cleaned_data["url"])
    PollFeeds.submit()
    return redirect("sources")


@require_POST
def remove(request: HttpRequest) -> HttpResponse:
    require_administrator(request)
    Feed.objects.filter(url=request.POST.get("url", "").replace("\0", "")).delete()
    return redirect("sources")


@require_POST
def start_import(request: HttpRequest) -> HttpResponse:
    require_administrator(request)
    form = ArchiveForm(request.POST)
    if not form.is_valid():
        return _page(request, archive_form=form)
    ImportWikinews.sweep()
    try:
        ImportWikinews.submit(wikinews.start(form.cleaned_data["limit"], by_worker=True).pk)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("sources")


@require_POST
def stop_import(request: HttpRequest) -> HttpResponse:
    require_administrator(request)
    wikinews.stop()
    return redirect("sources")


def _page(request: HttpRequest, **forms: FeedForm | ArchiveForm) -> HttpResponse:
    feeds = Feed.objects.order_by("pk")
    context = {
        "feeds": feeds,
        "awaits_a_poll": any(feed.polled_at is None for feed in feeds),
        "run": ArchiveImport.objects.order_by("pk").last(),
        "has_archive": bool(settings.WIKINEWS_URL),
        "feed_form": FeedForm(),
        "archive_form": ArchiveForm(),
    }
    return render(request, "gathering/sources.html", context | forms)
