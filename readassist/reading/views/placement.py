from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRedirect

from predictors.learner import placement
from readassist.accounts.access import signed_in
from readassist.reading.placement import answer, question_for


@require_http_methods(["GET", "HEAD", "POST"])
def take_check(request: HttpRequest) -> HttpResponse:
    learner, data = signed_in(request), request.POST
    if data.get("knows") in {"yes", "no"}:
        knows = data["knows"] == "yes"
        if answer(learner, data.get("check", ""), data.get("word", ""), knows=knows):
            return HttpResponseClientRedirect(reverse("check-result"))
    taking, answers, word = question_for(learner)
    context = {"check": taking, "done": len(answers), "word": word.text, "length": placement.LENGTH}
    return render(request, "placement/check.html", context)


@require_safe
def result(request: HttpRequest) -> HttpResponse:
    taken = signed_in(request).checks.exclude(finished_at=None).order_by("-number").first()
    if taken is None:
        return redirect("check")
    context = {"check": taken, "claimed": placement.claimed(taken.given())}
    return render(request, "placement/result.html", context)
