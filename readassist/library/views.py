"""The administrator's page of sources: feeds, and the Wikinews import."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from predictors.errors import InputError
from readassist.accounts.access import require_administrator
from readassist.library import wikinews
from readassist.library.importers.drafts import full_address
from readassist.library.importers.fetching import checked_address
from readassist.library.jobs import ImportWikinews, PollFeeds
from readassist.library.models import ArchiveImport, Feed

MOST_ARTICLES = 1_000_000


def feed_address(written: str) -> str:
    """Check a feed's address, and return its one spelling."""
    address = checked_address(full_address(written.strip())).url
    return checked_address(address).url  # Escaping may have made it too long.


class FeedForm(forms.Form):
    url = forms.CharField(
        label=_("The address of an RSS or Atom feed"),
        widget=forms.TextInput({"inputmode": "url", "autocomplete": "off"}),
    )

    def clean_url(self) -> str:
        try:
            url = feed_address(self.cleaned_data["url"])
        except InputError as error:
            cause = str(error)
            raise forms.ValidationError(f"{cause[0].upper()}{cause[1:]}.") from None
        if Feed.objects.filter(url=url).exists():
            raise forms.ValidationError(_("The site follows this feed already."))
        return url


class ArchiveForm(forms.Form):
    limit = forms.IntegerField(
        label=_("How many of the newest articles?"),
        help_text=_("Leave it empty for all of them, which takes a long time."),
        min_value=1,
        max_value=MOST_ARTICLES,
        required=False,
        initial=200,
    )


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
