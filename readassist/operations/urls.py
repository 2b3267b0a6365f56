from django.urls import path

from readassist.operations import views

urlpatterns = [
    path("site/status/", views.status, name="status"),
    path("metrics", views.metrics, name="metrics"),
]
