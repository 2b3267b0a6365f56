from django.contrib.auth.decorators import login_not_required
from django.urls import include, path

from readassist.runtime.views import healthz

handler500 = "readassist.operations.views.server_error"

urlpatterns = [
    path("", include("readassist.browse.urls")),
    path("", include("readassist.reading.urls")),
    path("", include("readassist.vocabulary.urls")),
    path("", include("readassist.summaries.urls")),
    path("", include("readassist.classrooms.urls")),
    path("", include("readassist.research.urls")),
    path("", include("readassist.privacy.urls")),
    path("", include("readassist.accounts.urls")),
    path("", include("readassist.training.urls")),
    path("", include("readassist.library.urls")),
    path("", include("readassist.operations.urls")),
    path("healthz", login_not_required(healthz), name="healthz"),
]
