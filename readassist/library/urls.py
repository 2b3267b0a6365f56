from django.urls import path

from readassist.library import views

urlpatterns = [
    path("site/sources/", views.sources, name="sources"),
    path("site/sources/follow", views.follow, name="sources-follow"),
    path("site/sources/remove", views.remove, name="sources-remove"),
    path("site/sources/import", views.start_import, name="sources-import"),
    path("site/sources/stop", views.stop_import, name="sources-stop"),
]
