from django.urls import include, path

from readassist.training import job_views, model_views
from readassist.training.models import Action

models = [
    path("", model_views.models, name="models"),
    path("train", job_views.start, {"action": Action.TRAIN}, name="model-train"),
    path("search", job_views.start, {"action": Action.SEARCH}, name="model-search"),
    path("compare", job_views.start, {"action": Action.COMPARE}, name="model-compare"),
    path("<int:version_id>/", model_views.version, name="model"),
    path("<int:version_id>/measure", job_views.measure, name="model-measure"),
    path("<int:version_id>/activate", job_views.activate, name="model-activate"),
    path("<int:version_id>/roll-back", model_views.roll_back, name="model-roll-back"),
    path("jobs/<int:job_id>/", job_views.job, name="model-job"),
    path("jobs/<int:job_id>/progress", job_views.progress, name="model-job-progress"),
    path("jobs/<int:job_id>/cancel", job_views.cancel, name="model-job-cancel"),
]

urlpatterns = [
    path("site/", model_views.overview, name="site"),
    path("research/models/", include(models)),
]
