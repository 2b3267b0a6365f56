from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from readassist.accounts.access import require_administrator
from readassist.accounts.models import User
from readassist.aids import toolkit
from readassist.aids.models import ChosenModel
from readassist.aids.preparing import pending
from readassist.dictionary.models import GlossSet
from readassist.library.models import Article
from readassist.reading.models import Event, Reading
from readassist.scoring import scorer
from readassist.scoring.models import ModelVersion


@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    require_administrator(request)
    active = ModelVersion.objects.filter(is_active=True).first()
    unglossed = User.objects.exclude(l1__in=["", "en"]).exclude(
        l1__in=GlossSet.objects.values("pk")
    )
    context = {
        "counts": {
            "accounts": User.objects.count(),
            "public articles": Article.objects.visible_to(None).on_shelf().count(),
            "readings": Reading.objects.count(),
            "look-ups": Event.objects.lookups().count(),
        },
        "active": active,
        "unscored": scorer.unscored(active).count() if active else 0,
        "chosen": ChosenModel.objects.order_by("task"),
        "unprepared": pending(toolkit.recipe_of(toolkit.wanted_sources())).count(),
        "glosses": GlossSet.objects.order_by("language"),
        "unglossed": unglossed.order_by("l1").values_list("l1", flat=True).distinct(),
    }
    return render(request, "training/overview.html", context)
