"""Starting, following and cancelling jobs."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from predictors.errors import InputError
from readassist import charts
from readassist.accounts.access import require_administrator, require_researcher
from readassist.training import jobs
from readassist.training.activating import runnable
from readassist.training.forms import CompareForm, SearchForm, TrainForm
from readassist.training.model_views import models_page
from readassist.training.models import Action, TrainingJob

FORMS = {Action.TRAIN: TrainForm, Action.SEARCH: SearchForm, Action.COMPARE: CompareForm}


@require_POST
def start(request: HttpRequest, action: Action) -> HttpResponse:
    require_researcher(request)
    form = FORMS[action](request.POST, auto_id=f"{action}_%s")
    if not form.is_valid():
        return models_page(request, **{action.value: form})
    return _start(request, action, **form.cleaned_data)


@require_POST
def measure(request: HttpRequest, version_id: int) -> HttpResponse:
    require_researcher(request)
    return _start(request, Action.MEASURE, version=get_object_or_404(runnable(), pk=version_id))


@require_POST
def activate(request: HttpRequest, version_id: int) -> HttpResponse:
    require_administrator(request)
    version = get_object_or_404(runnable(), pk=version_id)
    if version.is_active:
        messages.info(request, f"Nothing changed: {version} is active already.")
        return redirect("models")
    return _start(request, Action.ACTIVATE, version=version)


def _start(request: HttpRequest, action: Action, **fields: object) -> HttpResponse:
    try:
        return redirect("model-job", jobs.start(action, **fields).pk)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("models")


@require_safe
def job(request: HttpRequest, job_id: int) -> HttpResponse:
    require_researcher(request)
    shown = get_object_or_404(TrainingJob.objects.with_versions(), pk=job_id)
    context: dict[str, object] = {"job": shown}
    if comparison := shown.result.get("comparison"):
        sides = dict(zip((str(shown.version), str(shown.rival)), comparison["sides"], strict=True))
        context |= {
            "comparison": comparison,
            "sides": [side["overall"] | {"name": name} for name, side in sides.items()],
            "roc": charts.roc({name: side["roc"] for name, side in sides.items()}),
            "calibration": charts.calibration(
                {n: side["calibration"] for n, side in sides.items()}
            ),
        }
    return render(request, "training/job.html", context)


@require_safe
def progress(request: HttpRequest, job_id: int) -> HttpResponse:
    """Answer the page's polling while a job lasts, and reload the page at its end."""
    require_researcher(request)
    shown = get_object_or_404(TrainingJob.objects.with_versions(), pk=job_id)
    if shown.finished_at:
        return HttpResponseClientRefresh()
    return render(request, "training/progress.html", {"job": shown})


@require_POST
def cancel(request: HttpRequest, job_id: int) -> HttpResponse:
    require_researcher(request)
    unwanted = get_object_or_404(TrainingJob, pk=job_id)
    if unwanted.is_operators:
        require_administrator(request)
    unwanted.cancel()
    return redirect("model-job", job_id)
