"""Before the lesson: the forecast, and assigning."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from readassist.accounts.access import signed_in
from readassist.annotations.aids import with_rough_level
from readassist.annotations.models import Aids
from readassist.classrooms.access import FORM, for_teachers, usable_texts
from readassist.classrooms.assigning import assign
from readassist.classrooms.forecasting import forecast, words_to_teach
from readassist.classrooms.forms.texts import AssignForm
from readassist.classrooms.models import Classroom
from readassist.classrooms.reports.pictures import forecast_map
from readassist.library.models import Article


@for_teachers(FORM)
def show(request: HttpRequest, classroom: Classroom, article_id: int) -> HttpResponse:
    texts = with_rough_level(usable_texts(signed_in(request), classroom).for_cards())
    article = get_object_or_404(texts, pk=article_id)
    form = AssignForm(request.POST or None, initial={"version": article.current_version_id})
    if form.is_valid():
        data = form.cleaned_data
        if data["version"] != article.current_version_id:
            messages.error(request, _("The text has just been edited. Please look at it again."))
            return redirect("forecast", classroom.pk, article.pk)
        if earlier := classroom.assignments.filter(version=data["version"]).first():
            if (earlier.due_on, earlier.has_highlights) != (data["due_on"], data["has_highlights"]):
                messages.error(request, _("This class already had it, so nothing was changed."))
            return redirect("assignment", classroom.pk, earlier.pk)
        assignment = assign(
            classroom, article, data["due_on"], has_highlights=data["has_highlights"]
        )
        messages.success(
            request, _("Assigned. Your pupils will find it at the top of their library.")
        )
        return redirect("assignment", classroom.pk, assignment.pk)
    assignments = classroom.assignments.filter(article=article).brief().order_by("-pk")
    context = forecast_context(classroom, article) | {
        "form": form,
        "assignment": assignments.first(),
    }
    return render(request, "classrooms/forecast.html", context)


def forecast_context(classroom: Classroom, article: Article) -> dict[str, object]:
    version_id = article.current_version_id
    assert version_id
    found = forecast(classroom, version_id)
    aids_id, recipe = Aids.objects.values_list("pk", "recipe").get(version=version_id)
    return {
        "classroom": classroom,
        "article": article,
        "forecast": found,
        "paragraphs": forecast_map(found, version_id),
        "to_teach": words_to_teach(found, aids_id),
        "senses_are_ranked": bool(recipe),
    }
