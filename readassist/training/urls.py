from django.urls import include, path

from readassist.training import views
from readassist.training.models import Action

models = [
    path("", views.models, name="models"),
    path("train", views.start, {"action": Action.TRAIN}, name="model-train"),
    path("search", views.start, {"action": Action.SEARCH}, name="model-search"),
    path("compare", views.start, {"action": Action.COMPARE}, name="model-compare"),
    path("<int:version_id>/", views.version, name="model"),
    path("<int:version_id>/measure", views.measure, name="model-measure"),
    path("<int:version_id>/activate", views.activate, name="model-activate"),
    path("<int:version_id>/roll-back", views.roll_back, name="model-roll-back"),
    path("jobs/<int:job_id>/", views.job, name="model-job"),
    path("jobs/<int:job_id>/progress", views.progress, name="model-job-progress"),
    path("jobs/<int:job_id>/cancel", views.cancel, name="model-job-cancel"),
]

urlpatterns = [
    path("site/", views.overview, name="site"),
    path("research/models/", include(models)),
]
