"""The administrator's list of public articles, to correct their flags and hide them."""

import re

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from readassist.accounts.access import require_administrator
from readassist.forms import filtered, search_text, ticks_changed
from readassist.library.models import NEWEST_FIRST, Article, ArticleQuerySet, Flag


@require_http_methods(["GET", "HEAD", "POST"])
def manage_articles(request: HttpRequest) -> HttpResponse:
    require_administrator(request)
    public = Article.objects.visible_to(None)
    if request.method == "POST":
        _save(request, public)
        return redirect(request.get_full_path())
    articles = (
        public.for_cards().filter(title__icontains=search_text(request)).order_by(*NEWEST_FIRST)
    )
    groups = {
        "": (_("All"), articles),
        "flagged": (_("Flagged"), articles.exclude(flags=[])),
        "unflagged": (_("Not flagged"), articles.filter(flags=[])),
        "hidden": (_("Hidden"), articles.filter(is_archived=True)),
    }
    context = filtered(request, groups) | {"flags": Flag.choices}
    return render(request, "shelf/manage.html", context)


@transaction.atomic
def _save(request: HttpRequest, public: ArticleQuerySet) -> None:
    """Apply the boxes that were changed, in every row. Their values are `ID:FLAG`, `ID:hidden`."""
    changed = ticks_changed(request, "ticks")
    ids = {number for value in changed for number in re.findall(r"^([0-9]{1,18}):", value)}
    articles = list(public.filter(pk__in=ids).select_for_update(no_key=True).order_by("pk"))
    for article in articles:
        had = article.flags or []
        flags = [flag for flag in Flag.values if changed.get(f"{article.pk}:{flag}", flag in had)]
        article.flags_corrected |= flags != article.flags
        article.flags = flags
        article.is_archived = changed.get(f"{article.pk}:hidden", article.is_archived)
        article.save(update_fields=["flags", "flags_corrected", "is_archived"])
    titles = "; ".join(article.title for article in articles)
    messages.success(request, _("Saved: %s") % titles if titles else _("Nothing was changed."))
