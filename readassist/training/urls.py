from django.urls import path

from readassist.training import views

urlpatterns = [path("site/", views.overview, name="site")]
